"""Ruby."""

FILES = "*.rb *.rake *.gemspec *.ru *.podspec gemfile rakefile vagrantfile podfile"
