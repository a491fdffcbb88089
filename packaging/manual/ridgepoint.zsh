#compdef ridgepoint
# zsh completion for ridgepoint. The rows are made from the program's own tables when it is built.

_ridgepoint_rows() {
    : @ROWS@
}

# The rows fill in the variables of _ridgepoint.
_ridgepoint_command() {
    names+=("$1:$4")
    [[ $1 != "$command" ]] || operands="$2 $3"
}

_ridgepoint_flag() {
    [[ $1 == "$command" ]] || return 0
    local flag
    for flag in --$2 ${3:+-$3}; do
        flags+=("$flag:$7")
        arities[$flag]=$4 values[$flag]="$5 $6"
    done
}

# $1 is an offer and then its words.
_ridgepoint_offer() {
    local expl
    case ${1%% *} in
    words | action) _wanted values expl value compadd -- ${=${1#* }} ;;
    files) compset -P '[0-9]##=' ; _files ;;
    folders) _files -/ ;;
    program) _command_names -e ;;
    *) return 1 ;;
    esac
}

_ridgepoint() {
    local command=$words[2] operands="" open="" ended="" word place
    local -a names flags
    local -A arities values
    _ridgepoint_rows
    if ((CURRENT == 2)); then
        [[ $PREFIX != -* ]] || names=(--help --version)
        _describe command names
        return
    fi
    # `open` is the flag that would take the next word.
    for ((place = 3; place < CURRENT; place++)); do
        word=$words[place]
        if [[ -z $ended && $word == -- ]]; then
            open="" ended=yes
        elif [[ -z $ended && $word == -[a-zA-Z-]* ]]; then
            [[ ${arities[$word]:-none} == none ]] && open="" || open=$word
        elif [[ -n $open ]]; then
            [[ $arities[$open] == many ]] || open=""
        elif [[ $operands == program* ]]; then
            shift $((place - 1)) words
            ((CURRENT -= place - 1))
            _normal
            return
        elif [[ $operands == action* ]]; then
            operands=files
        fi
    done
    if [[ -z $ended && $PREFIX == --*=* ]]; then
        open=${PREFIX%%=*}
        compset -P 1 '*='
    elif [[ -z $ended && $PREFIX == -* ]]; then
        _describe -o flag flags
        return
    fi
    _ridgepoint_offer "${${open:+$values[$open]}:-$operands}"
}

_ridgepoint "$@"
