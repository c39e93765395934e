from milaan_cli.main import main

main()
