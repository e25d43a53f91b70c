from reachlab.components.cli import main

main()
