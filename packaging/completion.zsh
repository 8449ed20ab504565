local command='' word offered
for word in ${words[2,CURRENT-1]}; do
    if (( ${${(f)"$(_whosings_words "$command")"}[(Ie)$word]} )); then
        command=${command:+$command }$word
    fi
done
if offered=$(_whosings_values "${words[CURRENT-1]}"); then
    :
elif [[ $PREFIX == -* ]]; then
    offered=$(_whosings_options "$command")
else
    offered=$(_whosings_words "$command") || offered=FILE
fi
if [[ $offered == FILE ]]; then
    _files
else
    compadd -- ${=offered}
fi
