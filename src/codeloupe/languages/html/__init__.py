"""The scripts in HTML pages and templates."""

FILES = "*.html *.htm *.xhtml *.erb *.ejs *.hbs *.mustache *.jsp *.cshtml *.razor *.gohtml"
