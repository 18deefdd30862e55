"""TypeScript."""

FILES = "*.ts *.mts *.cts"
