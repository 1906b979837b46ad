"""One graph in every format: a-b of weight 1, b-c of weight 2, and d alone where it can be."""

LABELS = '1 "a" 0.1 0.2\n2 b\n3 "c"\n4 "d"\n'
SAMPLES = {
    "labels.gml": """Creator "someone"\ngraph [ # a comment
        node [ id 1 label "a" graphics [ x 1 ] ] node [ id 2 label "b" ] node [ id 3 label "&#99;" ]
        node [ id 4 label "d" ] edge [ source 1 target 2 ] edge [ source 2 target 3 value 2 ] ]""",
    "default.graphml": """<?xml version="1.0"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns">
        <key id="w" for="edge" attr.name="weight"><default>2</default></key><graph>
        <node id="a"/><node id="b"/><node id="c"/><node id="d"/>
        <edge source="a" target="b"><data key="w">1</data></edge><edge source="b" target="c"/>
        </graph></graphml>""",
    "spells.gexf": """<gexf xmlns="http://gexf.net/1.3" version="1.3"><graph mode="dynamic">
        <attributes class="edge"><attribute id="weight" title="Weight"/></attributes><nodes>
        <node id="0" label="a"/><node id="1" label="b"/><node id="2" label="c"/><node id="d"/>
        </nodes><edges><edge source="0" target="1"/><edge source="1" target="2"><attvalues>
        <attvalue for="weight" value="1.5" start="1"/><attvalue for="weight" value="0.5" start="2"/>
        </attvalues></edge></edges></graph></gexf>""",
    "edges.net": f"% note\n*Network n\n*Vertices 4\n{LABELS}*Arcs\n1 2 c Blue\n*Edges\n2 3 2\n",
    "lists.net": f"*vertices 4\n{LABELS}*Edgeslist\n2 1 3 3\n4\n",
    "matrix.net": f"*Vertices 4\n{LABELS}*Matrix\n0 1 0 0\n1 0 2 0\n0 2 0 0\n0 0 0 0\n",
    "project.paj": f"*Network n\n*Vertices 4\n{LABELS}*Edges\n1 2\n2 3 2\n"
    "*Partition p\n*Vertices 4\n1\n1\n2\n2\n",
    "full.dl": "dl n=4\nlabels:\na,b,c,d\ndata:\n0 1 0 0\n1 0 2 0 0 2\n0 0\n0 0 0 0\n",
    "embedded.dl": "DL N = 4, FORMAT = FULLMATRIX\nLABELS EMBEDDED\nDATA:\na b c d\n"
    "a 0 1 0 0\nb 1 0 2 0\nc 0 2 0 0\nd 0 0 0 0\n",
    "lower.dl": 'dl n=4 format=lowerhalf diagonal=absent\nrow labels:\n"a"\nb\nc\nd\n'
    "column labels:\na b c d\ndata:\n1\n0 2\n0 0 0\n",
    "upper.dl": "dl n=4 format=uh labels: a b c d data: 0 1 0 0 0 2 0 0 0 0",
    "edges.dl": "dl n=4 format=edgelist1\nlabels embedded:\ndata:\na b\nB c 2\nd\n",
    "nodes.dl": "dl n=4 format=nodelist1\nlabels:\na b c d\ndata:\n2 1 3 3\n",
    "infomap.net": '*Vertices\n0 "a"\n10 "b" 0.5\n20 "c"\n30 "d"\n*Links\n0 10\n10 20 2\n',
    "lists.lgl": "# b\na\nc 2\n# d\n",
    "d3.json": """{"nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}, {"name": "d"}],
        "links": [{"source": 0, "target": 1}, {"source": 1, "target": 2, "value": 2}]}""",
    "simulated.json": """{"nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}, {"id": "d"}], "links": [
        {"source": {"id": "a", "x": 1}, "target": {"id": "b"}, "index": 0, "value": 1},
        {"source": {"id": "b"}, "target": {"id": "c"}, "index": 1, "value": 2}]}""",
    "desktop.cyjs": """{"data": {"name": "n"}, "elements": {"nodes": [
        {"data": {"id": "61", "name": "a", "SUID": 61}, "position": {"x": 1, "y": 2}},
        {"data": {"id": "62", "name": "b"}}, {"data": {"id": "63", "name": "c"}},
        {"data": {"id": "64", "name": "d"}}], "edges": [
        {"data": {"id": "70", "source": "61", "target": "62", "SUID": 70, "calls": 1}},
        {"data": {"id": "71", "source": "62", "target": "63", "SUID": 71, "calls": 2}}]}}""",
    "elements.json": """[{"data": {"id": "a"}}, {"data": {"id": "b"}}, {"data": {"id": "c"}},
        {"group": "nodes", "data": {"id": "d"}}, {"data": {"source": "a", "target": "b"}},
        {"group": "edges", "data": {"source": "b", "target": "c", "weight": 2}}]""",
    "vosviewer.json": """{"network": {"items": [{"id": 1, "label": "a", "weights": {"Links": 1}},
        {"id": 2, "label": "b"}, {"id": 3, "label": "c"}, {"id": 4, "label": "d"}], "links": [
        {"source_id": 1, "target_id": 2, "strength": 1},
        {"source_id": 2, "target_id": 3, "strength": 2}]}, "config": {}}""",
    "apoc.jsonl": "".join(
        f'{{"type":"node","id":"{at}","labels":["P"],"properties":{{"name":"{name}"}}}}\n'
        for at, name in enumerate("abcd")
    )
    + """{"type":"relationship","id":"0","label":"KNOWS","start":{"id":"0"},"end":{"id":"1"}}
    {"type":"relationship","id":"1","properties":{"weight":2},"start":{"id":"1"},"end":{"id":"2"}}
    """,
    "apoc.csv": '"_id","_labels","name","_start","_end","_type","calls"\n'
    + "".join(f'"{at}",":P","{name}",,,,\n' for at, name in enumerate("abcd"))
    + ',,,"0","1","KNOWS","1"\n,,,"1","2","KNOWS","2"\n',
    "spaces.sif": "b pp a c\nb pd c\nd\n",
    "tabs.sif": "b\tbinds to\ta\tc\nb\tpd\tc\nd\n",
    "lists.adjlist": "#written by networkx\nb a c c\nd\n",
}
# These formats have no labels, so their nodes are 1 to 4.
NUMBERED = {
    "weighted.graph": "% note\n4 2 001\n2 1\n1 1 3 2\n2 2\n\n",
    "node-weights.graph": "4 2 11 2\n9 9 2 1\n9 9 1 1 3 2\n9 9 2 2\n9 9\n",
    "symmetric.mtx": "%%MatrixMarket matrix coordinate real symmetric\n%\n4 4 2\n2 1 1\n3 2 2\n",
    "array.mtx": "%MatrixMarket matrix array real symmetric\n4 4\n0\n1\n0\n0\n0\n2\n0\n0\n0\n0\n",
    "bare.net": "*Vertices 4\n*Edges\n1 2\n2 3 2\n",
}
