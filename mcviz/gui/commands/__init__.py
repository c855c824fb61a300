"""Every command of the window, one file a menu."""

from mcviz.gui.commands.file import file_menu
from mcviz.gui.commands.hand import hand_menu
from mcviz.gui.commands.lessons import help_menu, lessons_menu
from mcviz.gui.commands.run import run_menu
from mcviz.gui.commands.view import view_menu

MENUS = {
    "&File": file_menu,
    "&Run": run_menu,
    "H&and": hand_menu,
    "&View": view_menu,
    "&Lessons": lessons_menu,
    "&Help": help_menu,
}
