#!/usr/bin/env bats
load common

# The pieces of text that Graphviz draws, as one JSON array. It must not complain.
drawn() {
  roy-dot | dot -Tsvg >out.svg 2>complaints
  same "$(cat complaints)" ''
  python3 -c 'import json, xml.etree.ElementTree as xml
print(json.dumps([text.text for text in xml.parse("out.svg").iterfind(".//{*}text")]))'
}

@test "any name stays text, as an id, a label or a cluster" {
  local name
  for name in 'a "b"' "back\\slash\\" '\N\G\l' '<b>x</b>' 'a b;}' '&amp; &#65;' ']' 'é→' '"]; x -> y ["'; do
    jq -nc --arg n "$name" '{kind: "node", id: $n, cluster: $n}, {kind: "edge", from: $n, to: $n, "label": $n},
      {kind: "node", id: 1, html: ($n | @html | sub("&apos;"; "&#39;"))}' | drawn >texts
    same "$(jq -c 'unique, length' texts)" "$(jq -nc --arg n "$name" '[$n], 4')"
  done
}

@test "control characters are spelt out, a newline breaks the line, and a huge label is cut" {
  printf '%s\n' '{"kind":"node","id":"a\u001b[2J\nb"}' | drawn | holds '.[0] == ["a\\x1b[2J", "b"]'
  jq -nc '{kind: "node", id: ("é" * 20000)}' | drawn | holds '.[0][0] | length == 1003'
}

@test "well-formed html is drawn as markup" {
  jq -nc '{kind: "node", id: 1, html: "<b>x</b><SUB>&alpha;</SUB>"}, {kind: "node", id: 2, note: "n", html:
    "<TABLE BORDER=\"0\"> <TR><TD>p</TD><VR/><TD></TD></TR><HR/><TR><TD><FONT COLOR=\"red\">q</FONT></TD></TR></TABLE>"}' |
    drawn | holds '.[0] == ["x", "α", "p", "q", "n"]'
}

@test "malformed or unsafe html is drawn as text, and cannot add to the graph" {
  local html
  for html in '>]; evil [label=<x' '<b>open' '<b></b>' 'a &bogus; b' 'a & b' '<IMG SRC="/etc/hostname"/>' \
    '<TABLE HREF="x"><TR><TD>a</TD></TR></TABLE>' 'text<TABLE><TR><TD>a</TD></TR></TABLE>' '<TABLE></TABLE>' \
    '<TD>a</TD>' '</td><td>'; do
    jq -nc --arg h "$html" '{kind: "node", id: 1, html: $h}' | drawn >texts
    same "$(jq -c . texts)" "$(jq -nc --arg h "$html" '[$h]')"
  done
}

@test "random tag soup never makes Graphviz fail" {
  python3 - >soup <<'END'
import json, random
rng = random.Random(1)
def soup(depth):
    tag = rng.choice("b i s sub font table table tr tr td td br hr vr".split())
    if depth == 0 or rng.random() < 0.3:
        return rng.choice(["x", " ", "&lt;", "]", "<br/>", "<hr/>", "<vr/>", "<table><tr><td>y</td></tr></table>"])
    return f"<{tag}>" + "".join(soup(depth - 1) for _ in range(rng.randrange(3))) + f"</{tag}>"
for i in range(4000):
    print(json.dumps({"kind": "node", "id": i, "html": soup(3) + rng.choice(["", soup(1)]), "note": "n" * (i % 2)}))
END
  roy-dot soup >soup.dot
  [ "$(grep -c 'label=<' soup.dot)" -gt 500 ]
  dot -Kosage -Tplain soup.dot >/dev/null 2>complaints
  same "$(cat complaints)" ''
}

@test "other records are passed over, and bad input names its line" {
  printf '%s\n' '{"kind":"answer"}' '{"kind":"edge","from":1,"to":"b"}' | drawn | holds '.[0] == ["1", "b"]'
  printf '%s\n' '{"kind":"node","id":1}' '{"kind":"edge","from":1}' >bad
  refuses 'bad:2: "to" must be a string or a number' roy-dot bad
  refuses 'no node or edge records' roy-dot /dev/null
}

@test "characters that XML forbids are spelt out" {
  echo '{"kind":"node","id":"a\uffff\u0000"}' | roy-dot | dot -Tsvg >out.svg
  grep -qF 'a\xef\xbf\xbf\x00' out.svg
}
