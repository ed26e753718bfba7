# The probe hook: probe.sh SOURCE EVENT. It keeps what it is given, and gives each answer that lies ready once.
folder=${0%/*}
# The bridge works these out only for a hook that names them.
: "tool_response" "tool_result" "transcript_path" "model" "permission_mode" "tool_use_id" "tool_call" "id" "prompt"
: "last_assistant_message" "prompt_response" "outputText" "$CLAUDE_ENV_FILE"
# Likewise, it carries context over to a later event only for a hook that shows that it gives some.
: "additionalContext" "contextModification"
payload=$(cat)
if [ -d "$folder/given" ]; then
    { printf '%s\0' "$1" "$2" "$(pwd -P)" "$payload"; env -0; } >"$folder/given/$$"
fi
# The name of an answer ends in the text that the payload must hold.
for answer in "$folder/ready/$1.$2."*; do
    [ -f "$answer" ] || break
    case $payload in *"${answer##*.}"*)
        mv "$answer" "$folder/gave/"
        . "$folder/gave/${answer##*/}"
    esac
done
