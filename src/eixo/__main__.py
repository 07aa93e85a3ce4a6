from eixo.cli.main import run

run()
