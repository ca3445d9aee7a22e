"""The role-play page. A Space runs this file; so does `longplay chat`."""

import os
import sys

from page.config import read_config
from page.site import launch

if __name__ == "__main__":
    try:
        config = read_config(os.environ)
    except ValueError as error:
        sys.exit(str(error))
    launch(config)
