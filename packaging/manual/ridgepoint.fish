# fish completion for ridgepoint. The rows are made from the program's own tables when it is built.

function _ridgepoint_rows
    : @ROWS@
end

function _ridgepoint_is --argument-names command
    set -l words (commandline -opc)
    test "$words[2]" = $command; and not contains -- -- $words
end

# Whether the last flag before the cursor is one of these.
function _ridgepoint_after
    set -l flags (commandline -opc | string match -r -- '^-[a-zA-Z-].*')
    contains -- "$flags[-1]" $argv
end

# What an operand can be, unless a flag that takes many values would get it.
function _ridgepoint_operand --argument-names command
    set -l words (commandline -opc)
    set -l many _ridgepoint_many_(string escape --style=var $command)
    test "$words[2]" = $command; and not _ridgepoint_after $$many
end

# Prints the options of `complete` for an offer and its words, one a line.
function _ridgepoint_offer --argument-names offer words
    switch $offer
        case words action
            printf '%s\n' -f -a $words
        case files
            echo -F
        case folders
            printf '%s\n' -f -a '(__fish_complete_directories)'
        case program
            printf '%s\n' -F -a '(__fish_complete_command)'
        case nothing
            echo -f
    end
end

function _ridgepoint_command --argument-names command offer words summary
    set -l when "_ridgepoint_operand $command"
    complete -c ridgepoint -n 'test (count (commandline -opc)) = 1' -a $command -d $summary
    if test $offer = action
        complete -c ridgepoint -n "$when; and __fish_seen_subcommand_from $words" -F
        set when "$when; and not __fish_seen_subcommand_from $words"
    end
    complete -c ridgepoint -n $when (_ridgepoint_offer $offer $words)
end

function _ridgepoint_flag --argument-names command name letter arity offer words help
    set -l spellings --$name
    set -l options -l $name
    if test -n $letter
        set -a spellings -$letter
        set -a options -s $letter
    end
    test $arity = none; or set -a options -r (_ridgepoint_offer $offer $words)
    complete -c ridgepoint -n "_ridgepoint_is $command" $options -d $help
    if test $arity = many
        set -ga _ridgepoint_many_(string escape --style=var $command) $spellings
        complete -c ridgepoint -n "_ridgepoint_is $command; and _ridgepoint_after $spellings" \
            (_ridgepoint_offer $offer $words)
    end
end

complete -c ridgepoint -f
complete -c ridgepoint -n 'test (count (commandline -opc)) = 1' -l help -l version
_ridgepoint_rows
