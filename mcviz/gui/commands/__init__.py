"""Every command of the window, one file a menu."""

from mcviz.gui.commands.episode_menu import episode_menu
from mcviz.gui.commands.file_menu import file_menu
from mcviz.gui.commands.lessons_menu import help_menu, lessons_menu
from mcviz.gui.commands.run_menu import run_menu
from mcviz.gui.commands.view_menu import view_menu

MENUS = {
    "&File": file_menu,
    "&Run": run_menu,
    "&Episode": episode_menu,
    "&View": view_menu,
    "&Lessons": lessons_menu,
    "&Help": help_menu,
}
