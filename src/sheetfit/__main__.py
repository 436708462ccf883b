from sheetfit.hosts.cli.main import main

raise SystemExit(main())
