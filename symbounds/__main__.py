"""`python -m symbounds` is the command line."""

from symbounds.cli.main import main

raise SystemExit(main())
