"""The ``mcviz`` command."""

import errno
import sys

INTERRUPTED = 130


def main() -> None:
    from mcviz.cli.streams import abandon_output, prepare_streams
    from mcviz.common.errors import InputError

    prepare_streams()
    try:
        from mcviz.cli.app import app

        try:
            app(prog_name="mcviz")
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        abandon_output()
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        # Files report their own failures, as InputError.
        if error.errno in (errno.EBADF, errno.ENOSPC):
            cause = "it is closed" if error.errno == errno.EBADF else error.strerror
            sys.exit(f"Error: Cannot write to standard output: {cause}.")
        sys.exit(f"Error: {error}")
