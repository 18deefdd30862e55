(command name: (command_name (word))) @call
(command name: (_) @_name . argument: (_) @include (#any-of? @_name "source" "."))
