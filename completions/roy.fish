# Completion for every roy command; each command answers from its own option table.

function __roy_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l current (commandline --current-token --cut-at-cursor)
    set -l prefix ''
    if string match --quiet -- '--*=*' $current
        set -l parts (string split --max 1 = -- $current)
        set --append words $parts[1]
        set prefix $parts[1]=
        set current $parts[2]
    end
    set -l program $words[1]
    set --erase words[1]
    set -l answer ($program --complete $words "$current" 2>/dev/null)
    switch "$answer[1]"
        case files
            set --append answer (__fish_complete_path "$current")
        case folders
            set --append answer (__fish_complete_directories "$current")
    end
    set --erase answer[1]
    string join \n -- $prefix$answer
end

for name in roy-{sample,exec,stats,ltl,cover,ast,check,sim,mcti,dot,plot}
    complete --erase --command $name
    complete --command $name --no-files --arguments '(__roy_complete)'
end
