from figloop.apps.cli.main import main

main()
