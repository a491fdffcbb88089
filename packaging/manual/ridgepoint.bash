# shellcheck shell=bash
# bash completion for ridgepoint. The rows are made from the program's own tables when it is built.

_ridgepoint_rows() {
    : @ROWS@
}

# The rows fill in the variables of _ridgepoint.
_ridgepoint_command() {
    commands+=" $1"
    [[ $1 != "$command" ]] || operands="$2 $3"
}

_ridgepoint_flag() {
    [[ $1 == "$command" ]] || return 0
    flags+=" --$2${3:+ -$3}"
    arities[--$2]=$4 values[--$2]="$5 $6"
    [[ -z $3 ]] || arities[-$3]=$4 values[-$3]="$5 $6"
}

# $1 is an offer and then its words; $2 is what was typed.
_ridgepoint_offer() {
    local how
    case ${1%% *} in
    words | action) how=(-W "${1#* }") ;;
    folders) how=(-d) && compopt -o filenames ;;
    program) how=(-c) && compopt -o default ;;
    files) compopt -o default && return ;;
    *) return ;;
    esac
    mapfile -t COMPREPLY < <(compgen "${how[@]}" -- "$2")
}

_ridgepoint() {
    local command=${COMP_WORDS[1]} commands="" flags="" operands="" typed=$2
    local -A arities=() values=()
    _ridgepoint_rows
    local words word open="" ended=""
    IFS=$' \t' read -ra words <<<"${COMP_LINE:0:COMP_POINT}." # COMP_WORDS is also split at = and :
    if ((${#words[@]} < 3)); then
        _ridgepoint_offer "words $commands${typed:+ --help --version}" "$typed"
        return
    fi
    # `open` is the flag that would take the next word.
    for word in "${words[@]:2:${#words[@]}-3}"; do
        if [[ -z $ended && $word == -- ]]; then
            open="" ended=yes
        elif [[ -z $ended && $word == -[a-zA-Z-]* ]]; then
            [[ ${arities[$word]:-none} == none ]] && open="" || open=$word
        elif [[ -n $open ]]; then
            [[ ${arities[$open]} == many ]] || open=""
        elif [[ $operands == program* ]]; then
            operands=files ended=yes
        elif [[ $operands == action* ]]; then
            operands=files
        fi
    done
    if [[ -z $ended && ${words[-1]} == --*=* ]]; then
        _ridgepoint_offer "${values[${words[-1]%%=*}]:-}" "$typed"
    elif [[ -z $ended && $typed == -* ]]; then
        _ridgepoint_offer "words $flags" "$typed"
    elif [[ -n $open ]]; then
        _ridgepoint_offer "${values[$open]}" "$typed"
    else
        _ridgepoint_offer "$operands" "$typed"
    fi
}

complete -F _ridgepoint ridgepoint
