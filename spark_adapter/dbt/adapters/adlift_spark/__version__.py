from adlift import __version__

version = __version__
