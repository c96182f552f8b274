"""Opening files and pasted text."""

import networkx as nx
from playwright.sync_api import expect

FIVE_NODES = "1-2 1-5 2-5 4-5 3-4"


def test_columns_can_be_corrected_and_loading_undone(user):
    user.upload("trips.csv", "from;to;via\na;b;c\nb;a;d\nb;d;c\n", close=False)
    dialog = user.page.get_by_role("dialog")
    expect(dialog).to_contain_text("Read 3 nodes and 2 undirected edges")
    user.choose("Role of edge column 3", "End: to").accept()
    assert user.edges() == "a-c b-d b-c"
    assert user.tool("Undo").settle().edges() == FIVE_NODES


def test_pasted_text_with_an_unclear_first_row(user):
    user.press("Upload").page.get_by_role("tab", name="Paste").click()
    dialog = user.page.get_by_role("dialog")
    dialog.locator("textarea").fill("person,friend\nann,bob\nbob,cy")
    user.press("Read it")
    expect(dialog.locator(".reading")).to_contain_text(["3 nodes, 2 edges", "5 nodes, 3 edges"])
    user.press("Choose reading 1").accept()
    assert user.edges() == "ann-bob bob-cy"


def test_two_spellings_of_a_name_can_be_one_node(user):
    user.upload("friends.csv", "source,target\nann,bob\nANN,cy\ndee,ann\n", close=False)
    expect(user.page.get_by_role("dialog")).to_contain_text("“ann” and “ANN” the same node?")
    user.press("Choose reading 1").accept()
    assert user.edges() == "ann-bob ann-cy dee-ann"


def test_a_node_table_alone_goes_with_the_open_graph(user):
    table = "id,age,team\n" + "".join(f"{n},{20 + n},{'xy?'[n % 3]}\n" for n in range(1, 6))
    dialog = user.press("Upload").attach("people.csv", table, nth=1).page.get_by_role("dialog")
    user.choose("Role of node column 2", "Split")
    expect(dialog).to_contain_text("That change was not made.")
    user.choose("Role of node column 3", "Label")
    expect(dialog).to_contain_text("The features are “age”.The label to predict is “team”")
    assert user.accept().edges() == FIVE_NODES


def test_molecules_open_without_a_bad_row_and_with_a_chosen_split(user):
    table = "mol,y,part\nCCO,0,train\nC1CC,1,train\nCCN,1,train\nCCC,0,train"
    dialog = user.upload("few.csv", table, close=False).page.get_by_role("dialog")
    expect(dialog).to_contain_text("Open the rest?")
    user.press("Choose reading 1").choose("Split", "part")
    expect(dialog).to_contain_text("The split is “part”: 3 train")
    assert len(user.accept().nodes()) == 3


def test_the_encoding_can_be_chosen(user):
    user.upload("names.csv", "source,target\nÅsa,Zoë".encode("cp1252"), close=False)
    user.choose("Encoding", "Cyrillic (Windows-1251)").accept()
    assert user.edges() == "Еsa-Zoл"


def test_a_file_that_is_too_large_says_so_in_place_of_an_earlier_error(user):
    dialog = user.upload("words.txt", "one\ntwo", close=False).page.get_by_role("dialog")
    earlier = dialog.get_by_text("No edges found")
    expect(earlier).to_be_visible()
    large = {"name": "large.csv", "mimeType": "text/csv", "buffer": b"a" * 22_000_000}
    dialog.locator("input[type=file]").first.set_input_files(large)
    expect(earlier).to_be_hidden()
    assert dialog.get_by_role("alert").filter(has_text="20.0MB").bounding_box()["width"] > 100
    assert user.attach("small.csv", "a,b\nb,c").accept().edges() == "a-b b-c"


def test_a_collection_has_a_browser(user):
    graphs = [nx.path_graph(size) for size in range(2, 20)]
    user.upload("paths.g6", b"".join(nx.to_graph6_bytes(g, header=False) for g in graphs))
    user.reload().press("Gallery").press("Next").press("No. 14: 15 nodes")
    assert len(user.nodes()) == 15


def test_a_large_graph_shows_a_neighbourhood_and_computes_on_the_whole(user):
    user.upload("path.txt", "\n".join(f"{n} {n + 1}" for n in range(1999)))
    expect(user.sketch()).to_contain_text("Showing a neighbourhood of 120")
    expect(user.page.get_by_text("The film shows 120 nodes")).to_be_visible()
    expect(user.ties().answer).to_contain_text("from node 1999")
    assert "1000" in user.type("Node", 1000).nodes()
    expect(user.go("Pooling").answer).to_contain_text("up to 500 nodes")
    assert len(user.press("Keep only").nodes()) == 500


def test_finding_a_node_of_a_large_graph_offers_matches_as_one_types(new_user):
    user = new_user().open("trees")
    user.upload("people.txt", "\n".join(f"Person{n} Person{n + 1}" for n in range(999)))
    box, matches = user.page.get_by_label("Left node"), user.page.locator(".matches > *")
    box.fill("son87")
    expect(matches).to_have_text(["Person87", *(f"Person87{n}" for n in range(7)), "and 3 more"])
    user.do(matches.nth(3).click)
    expect(box).to_have_value("Person872")
    expect(matches).to_have_count(0)
    assert user.nodes()["Person872"]["selected"]
