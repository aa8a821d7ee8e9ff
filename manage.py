#!/usr/bin/env python
from sanketvaani.cli import main

if __name__ == "__main__":
    main()
