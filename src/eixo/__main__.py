from eixo.cli.main import main

main(prog_name="eixo")
