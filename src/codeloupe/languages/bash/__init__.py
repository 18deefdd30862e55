"""Bash."""

FILES = "*.sh *.bash *.zsh *.ksh *.bats .bashrc .bash_profile .zshrc .profile pkgbuild"
