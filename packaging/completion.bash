_whosings() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command='' word words
    # Bash splits --option=value at the sign.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $current != = ]] || current=
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if grep -qxF -e "$word" <<<"$(_whosings_words "$command")"; then
            command=${command:+$command }$word
        fi
    done
    if words=$(_whosings_values "$previous"); then
        :
    elif [[ $current == -* ]]; then
        words=$(_whosings_options "$command")
    else
        words=$(_whosings_words "$command") || words=FILE
    fi
    if [[ $words == FILE ]]; then
        COMPREPLY=()
        compopt -o default 2>/dev/null
    else
        mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    fi
    return 0
}

complete -F _whosings whosings
