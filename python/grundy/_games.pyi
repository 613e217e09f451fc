# Generated from the registry by `GRUNDY_WRITE_STUBS=1 cargo test -p grundy-py`.
from typing import Any, SupportsIndex

from ._position import Position, Structure

__all__ = [
    "nim",
    "moore_nim",
    "exact_nim",
    "proper_nim",
    "hypergraph_nim",
    "wythoff",
    "r_wythoff",
    "f_wythoff",
    "sharing_nim",
    "welter",
    "max_welter",
    "silver_dollar",
    "euclid",
    "grossman",
    "m_euclid",
    "fibonacci_nim",
    "imark",
    "star_nim",
    "star_silver_dollar",
    "octal",
    "kayles",
    "dawsons_kayles",
    "subtraction",
    "all_but",
    "grundys_game",
    "laskers_nim",
    "bit_tennis",
    "turning_turtles",
    "mock_turtles",
    "ruler",
    "turning_corners",
    "cram",
    "chomp",
    "node_kayles",
    "queens",
    "arc_kayles",
    "weighted_arc_kayles",
    "rooks",
    "interval_game",
    "hull_game",
    "closed_interval_game",
    "closed_hull_game",
    "proper_coloring",
    "distance_coloring",
    "oriented_coloring",
    "blue_red_coloring",
    "weak_coloring",
    "sequential_coloring",
    "hackenbush",
    "token",
    "sprouts",
    "abelian_group",
    "group_game",
    "subgroup_game",
    "ring_game",
    "compound",
    "selective",
    "path",
    "cycle",
    "complete",
    "complete_bipartite",
    "star",
    "wheel",
    "grid",
    "hypercube",
    "petersen",
    "queen_graph",
    "pendant_path",
    "graph",
    "digraph",
    "directed_path",
    "directed_cycle",
    "g6",
    "read",
    "union",
    "join",
    "cartesian",
    "complement",
    "line_graph",
    "line_digraph",
    "partial_line_digraph",
    "heap_graph",
    "looped_tree",
    "expanded",
    "hull_gadget",
    "coloring_gadget",
    "blue_red_gadget",
    "cyclic",
    "dihedral",
    "dicyclic",
    "symmetric",
    "alternating",
    "permutations",
    "product",
    "integers_mod",
    "polynomials_mod",
    "integers",
    "polynomials",
]

def nim(*heaps: SupportsIndex) -> Position:
    """Take any number of tokens from one heap.

    There are heaps of a, b, ... tokens. A move takes any positive number of tokens from one heap.

    Written as nim(a,b,...).

    Example: nim(3,4,5)
    """

def moore_nim(*piles: SupportsIndex, k: SupportsIndex) -> Position:
    """Take from 1 to k piles.

    There are piles of a, b, ... tokens. A move chooses at least 1 and at most k piles, and takes a positive
    number of tokens from each. The numbers may differ.

    Written as moore_nim(a,b,...,k=2).

    Example: moore_nim(3,5,6,7,k=2)
    """

def exact_nim(*piles: SupportsIndex, k: SupportsIndex) -> Position:
    """Take from exactly k piles.

    There are piles of a, b, ... tokens. A move chooses exactly k piles, and takes a positive number of tokens
    from each. The numbers may differ.

    Written as exact_nim(a,b,...,k=2).

    Example: exact_nim(1,2,3,4,k=2)
    """

def proper_nim(*piles: SupportsIndex) -> Position:
    """Take from some piles, but not from all.

    There are n piles of a, b, ... tokens, and empty piles count. A move chooses at least 1 and at most n-1 piles,
    and takes a positive number of tokens from each. The numbers may differ.

    Written as proper_nim(a,b,...).

    Example: proper_nim(5,6,6)
    """

def hypergraph_nim(*piles: SupportsIndex, edges: Any) -> Position:
    """Take from every pile of one edge.

    There are piles of a, b, ... tokens, numbered from 0. An edge is a non-empty set of piles. A move chooses an
    edge with no empty pile, and takes a positive number of tokens from each pile of it. The numbers may differ.

    Written as hypergraph_nim(a,b,...,edges=[[0,1],...]).

    Example: hypergraph_nim(3,5,4,edges=[[0,1],[1,2]])
    """

def wythoff(a: SupportsIndex, b: SupportsIndex) -> Position:
    """Take from one of two piles, or equally from both.

    There are piles of a and b tokens. A move takes any positive number from one pile, or the same positive number
    from both.

    Written as wythoff(a,b).

    Example: wythoff(30,50)
    """

def r_wythoff(a: SupportsIndex, b: SupportsIndex) -> Position:
    """Take from the larger of two piles, or equally from both.

    There are piles of a and b tokens. A move takes any positive number from the larger pile, or from either if
    they are equal, or the same positive number from both.

    Written as r_wythoff(a,b).

    Example: r_wythoff(30,50)
    """

def f_wythoff(a: SupportsIndex, b: SupportsIndex) -> Position:
    """Take from one pile, or from both if their quotient stays.

    There are piles of a and b tokens. A move takes any positive number from one pile. Or it takes the same
    positive number from both, if that empties neither and the larger divided by the smaller, rounded down, stays
    the same.

    Written as f_wythoff(a,b).

    Example: f_wythoff(5,10**30)
    """

def sharing_nim(a: SupportsIndex, b: SupportsIndex, c: SupportsIndex) -> Position:
    """Shift tokens from one of three piles to a smaller one.

    There are piles of a, b and c tokens. A move shifts k >= 1 tokens from a pile p to a pile q, provided that q +
    k <= p - k. Below, with a <= b <= c, w = c - a and e = min(b - a, c - b).

    Written as sharing_nim(a,b,c).

    Example: sharing_nim(1,19,43)
    """

def welter(*squares: SupportsIndex) -> Position:
    """Move a coin to any empty lower square.

    Coins lie on distinct squares a, b, ... of a strip 0, 1, 2, ... A move takes any coin to any empty lower
    square, and may jump over other coins.

    Written as welter(a,b,...).

    Example: welter(1,4,6)
    """

def max_welter(*squares: SupportsIndex) -> Position:
    """Move the highest coin to any empty lower square.

    Coins lie on distinct squares a_1 < ... < a_k of a strip 0, 1, 2, ... A move takes the highest coin to any
    empty lower square, and may jump over other coins. Below, e_i is the number of empty squares under a_i.

    Written as max_welter(a,b,...).

    Example: max_welter(3,4,6,8)
    """

def silver_dollar(*squares: SupportsIndex) -> Position:
    """Slide a coin down a strip, without jumping.

    Coins lie on distinct squares a, b, ... of a strip 0, 1, 2, ... A move slides one coin down any positive
    distance, never onto or over another coin. No coin leaves the strip.

    Written as silver_dollar(a,b,...).

    Example: silver_dollar(2,5,9)
    """

def euclid(a: SupportsIndex, b: SupportsIndex) -> Position:
    """Take a multiple of the smaller pile from the larger.

    There are piles of a and b tokens. A move takes a positive multiple of the smaller pile from the larger. Play
    ends when a pile is empty.

    Written as euclid(a,b).

    Example: euclid(10**18,7**15)
    """

def grossman(a: SupportsIndex, b: SupportsIndex) -> Position:
    """Euclid, until the piles are equal.

    There are piles of a and b tokens, and neither may ever be empty. A move takes a positive multiple of the
    smaller pile from the larger. Play ends when the piles are equal.

    Written as grossman(a,b).

    Example: grossman(10**18,7**15)
    """

def m_euclid(a: SupportsIndex, b: SupportsIndex) -> Position:
    """Euclid, until one pile divides the other.

    There are piles of a and b tokens, and neither may be empty. A move takes a positive multiple of the smaller
    pile from the larger. Play ends when one pile is a multiple of the other.

    Written as m_euclid(a,b).

    Example: m_euclid(10**18,7**15)
    """

def fibonacci_nim(n: SupportsIndex, r: Any = ...) -> Position:
    """Take at most twice what the last move took.

    There is a heap of n tokens. A move takes k of them, with 1 <= k <= r, and the next move may take up to 2k.
    Without r, the first move may take any number but the whole heap. In a sum, each heap keeps its own r.

    Written as fibonacci_nim(n) or fibonacci_nim(n,r).

    Example: fibonacci_nim(1000)
    """

def imark(n: SupportsIndex, S: Any, D: Any) -> Position:
    """Subtract from a heap, or divide it exactly.

    There is a heap of n tokens, a set S of integers from 1 up and a set D of integers from 2 up. Neither set is
    empty. A move subtracts a member of S that is at most n, or divides a positive n by a member of D that divides
    it.

    Written as imark(n,S=[...],D=[...]).

    Example: imark(10**18,S=[1],D=[2,3])
    """

def star_nim(*strips: Any) -> Position:
    """Nim in which only one token may reach square 0.

    Each list gives the squares of the tokens on one strip, and the strips share square 0. A move takes a token to
    any lower square, but square 0 holds at most one token. Tokens on one strip may jump, and may share any other
    square.

    Written as star_nim([a],[b],...).

    Example: star_nim([6],[10])
    """

def star_silver_dollar(*strips: Any) -> Position:
    """Silver Dollar on strips that share square 0.

    Each list gives the distinct squares of the coins on one strip. A move slides one coin down its strip, never
    onto or over another coin. The strips share square 0, which holds at most one coin.

    Written as star_silver_dollar([a,b,...],...).

    Example: star_silver_dollar([2,5,9],[3])
    """

def octal(n: SupportsIndex, code: Any) -> Position:
    """Take from a heap and split it, as an octal or hexadecimal code allows.

    There is a heap of n tokens. The digit in place k after the point governs the moves that take k tokens. It is
    the sum of 1 if they may be the whole heap, 2 if one heap may be left, 4 if the rest may be split into two,
    and 8 if into three. No heap is left empty. The digit before the point, 0, 4, 8 or C, governs splitting
    without taking.

    Written as octal(n,code="0.77").

    Example: octal(10**30,code="0.16")
    """

def kayles(n: SupportsIndex) -> Position:
    """Knock down one pin or two neighbours in a row.

    There is a row of n pins. A move knocks down one pin, or two that stand side by side, and may leave two rows.
    Pins are counted from 1. Of a move and its mirror image, only the one nearer the left end is listed. This is
    the octal game 0.77.

    Written as kayles(n).

    Example: kayles(10**18)
    """

def dawsons_kayles(n: SupportsIndex) -> Position:
    """Knock down two neighbours in a row of pins.

    As Kayles, but every move knocks down two pins that stand side by side. This is the octal game 0.07.

    Written as dawsons_kayles(n).

    Example: dawsons_kayles(10**18)
    """

def subtraction(n: SupportsIndex, S: Any) -> Position:
    """Take a member of a set from a heap.

    There is a heap of n tokens. A move takes s of them, for any s in S. S is a list of positive numbers, or
    "squares", "primes", "powers_of_two" (from 1) or "fibonacci".

    Written as subtraction(n,S=[1,3,4]) or subtraction(n,S="squares").

    Example: subtraction(10**18,S=[2,5,7])
    """

def all_but(n: SupportsIndex, S: Any) -> Position:
    """Take any number from a heap that is not in a list.

    There is a heap of n tokens. A move takes any positive number of them that is not in the list S.

    Written as all_but(n,S=[2,3]).

    Example: all_but(10**18,S=[2,3])
    """

def grundys_game(n: SupportsIndex) -> Position:
    """Split a heap into two unequal heaps.

    There is a heap of n tokens. A move splits a heap into two that are not empty and differ in size.

    Written as grundys_game(n).

    Example: grundys_game(10000)
    """

def laskers_nim(n: SupportsIndex) -> Position:
    """Take any number from a heap, or split it in two.

    There is a heap of n tokens. A move takes any positive number from a heap, or splits it into two that are not
    empty.

    Written as laskers_nim(n).

    Example: laskers_nim(10**18+3)
    """

def bit_tennis(*heaps: SupportsIndex) -> Position:
    """Take a power of two from one heap.

    There are heaps of a, b, ... tokens. A move takes 1, 2, 4, 8, ... tokens from one heap.

    Written as bit_tennis(a,b,...).

    Example: bit_tennis(5,1,3)
    """

def turning_turtles(*heads: Any) -> Position:
    """Turn one or two coins of a row.

    The coins of a row are numbered from 1, and a, b, ... show heads. A move turns one or two coins, of which the
    higher goes from heads to tails.

    Written as turning_turtles(a,b,...).

    Example: turning_turtles(1,4,6)
    """

def mock_turtles(*heads: Any) -> Position:
    """Turn one, two or three coins of a row.

    The coins of a row are numbered from 0, and a, b, ... show heads. A move turns one, two or three coins, of
    which the highest goes from heads to tails.

    Written as mock_turtles(a,b,...).

    Example: mock_turtles(3,7,8)
    """

def ruler(*heads: Any) -> Position:
    """Turn a run of coins in a row.

    The coins of a row are numbered from 1, and a, b, ... show heads. A move turns any run of consecutive coins,
    of which the highest goes from heads to tails.

    Written as ruler(a,b,...).

    Example: ruler(4,6)
    """

def turning_corners(*heads: Any) -> Position:
    """Turn the four corners of a rectangle of coins.

    The coins of a board are numbered from (0,0), and those listed show heads. A move turns (x,y), (a,y), (x,b)
    and (a,b), where a < x and b < y, and (x,y) goes from heads to tails. The numbers are below 2**256.

    Written as turning_corners((x,y),...).

    Example: turning_corners((2,3),(4,4))
    """

def cram(r: Any, c: SupportsIndex = ...) -> Position:
    """Place a domino on a board, either way round.

    The board has r rows and c columns, or is drawn with / between rows, . for an empty cell and # for a filled
    one. A move fills two empty cells that share a side. Rows and columns are counted from 1.

    Written as cram(r,c) or cram("..#./..../#...").

    Example: cram(4,5)
    """

def chomp(r: Any, c: SupportsIndex = ...) -> Position:
    """Eat a cell of a bar, with all below and to its right.

    The bar has r rows and c columns, or rows of the listed lengths, which may not increase. A move picks a cell
    and removes every cell that is in the same or a later row and in the same or a later column. The first cell of
    the first row is poisoned and may not be picked. Rows and columns are counted from 1.

    Written as chomp(r,c) or chomp([7,7,3]).

    Example: chomp(4,7)
    """

def node_kayles(G: Any, chosen: Any = ...) -> Position:
    """Pick a vertex of a graph, and remove it with its neighbours.

    A move picks a free vertex of the graph G. That vertex and its neighbours are then no longer free. `chosen`
    lists the vertices already picked, which must be distinct and not adjacent. An edge listed twice counts once,
    and a loop is an error. The game is the sum of those on the components.

    Written as node_kayles(G) or node_kayles(G,chosen=[...]).

    Example: node_kayles(grid(3,8))
    """

def queens(n: SupportsIndex, chosen: Any = ...) -> Position:
    """Place a queen where no other attacks it.

    A move puts a queen on an n by n board, in a row, a column and two diagonals that hold no queen. Row i, column
    j is square i*n+j, all counted from 0, and `chosen` lists the squares of the queens already placed. It is Node
    Kayles on queen_graph(n).

    Written as queens(n) or queens(n,chosen=[...]).

    Example: queens(8)
    """

def arc_kayles(G: Any, chosen: Any = ...) -> Position:
    """Pick an edge of a graph, and remove its two ends.

    A move picks an edge of the graph G whose ends are both free. They are then no longer free. `chosen` lists the
    edges already picked, no two of which may share an end. An edge listed twice counts once, and a loop is an
    error. The game is the sum of those on the components.

    Written as arc_kayles(G) or arc_kayles(G,chosen=[(u,v),...]).

    Example: arc_kayles(petersen(7,2))
    """

def weighted_arc_kayles(G: Any, weights: Any = ...) -> Position:
    """Pick an edge of a graph, and lower the weights of both its ends.

    Each vertex of the graph G has a weight, which is 1 if none are given. A move picks an edge whose ends both
    have a positive weight, and lowers each by 1. A loop lowers its vertex by 1 only. An edge listed twice counts
    once. The game is the sum of those on the components.

    Written as weighted_arc_kayles(G,[w0,w1,...]) or weighted_arc_kayles(G,{vertex:w,...}).

    Example: weighted_arc_kayles(cycle(3),[5,6,7])
    """

def rooks(board: Any) -> Position:
    """Place a rook where no other attacks it, on a board with holes.

    The board is drawn with / between rows, . for a square and # for a hole. A move puts a rook on a square whose
    row and column hold no rook. Rooks attack across holes, so what a move leaves is drawn with that row and
    column as holes. Rows and columns are counted from 1.

    Written as rooks("..#/...").

    Example: rooks("##.../##.../...../.....")
    """

def interval_game(G: Any, convexity: Any = ..., chosen: Any = ...) -> Position:
    """Choose vertices until their interval is the whole graph.

    A move chooses any vertex of the graph G that is not yet chosen. Play ends when the interval of the chosen
    vertices is all of G. The game is not the sum of those on the components, since a covered component still
    offers moves. The interval of a set has its vertices and those between two of them: on a shortest path if
    `convexity` is "geodesic", the default; on a chordless path if it is "monophonic"; on a path of three vertices
    if it is "p3"; on a chordless path of three if it is "p3*". `chosen` lists the vertices already chosen, which
    may be any distinct ones. An edge listed twice counts once, and a loop is an error.

    Written as interval_game(G) or interval_game(G,convexity="geodesic",chosen=[...]).

    Example: interval_game(grid(3,4))
    """

def hull_game(G: Any, convexity: Any = ..., chosen: Any = ...) -> Position:
    """Choose vertices until their convex hull is the whole graph.

    A move chooses any vertex of the graph G that is not yet chosen. Play ends when the hull of the chosen
    vertices is all of G. The hull is reached by taking the interval until nothing changes. The game is not the
    sum of those on the components, since a covered component still offers moves. The interval of a set has its
    vertices and those between two of them: on a shortest path if `convexity` is "geodesic", the default; on a
    chordless path if it is "monophonic"; on a path of three vertices if it is "p3"; on a chordless path of three
    if it is "p3*". `chosen` lists the vertices already chosen, which may be any distinct ones. An edge listed
    twice counts once, and a loop is an error.

    Written as hull_game(G) or hull_game(G,convexity="geodesic",chosen=[...]).

    Example: hull_game(grid(3,4))
    """

def closed_interval_game(G: Any, convexity: Any = ..., chosen: Any = ...) -> Position:
    """Choose a vertex outside the interval of those chosen.

    A move chooses a vertex of the graph G that is outside the interval of the chosen vertices. The game is the
    sum of those on the components. The interval of a set has its vertices and those between two of them: on a
    shortest path if `convexity` is "geodesic", the default; on a chordless path if it is "monophonic"; on a path
    of three vertices if it is "p3"; on a chordless path of three if it is "p3*". `chosen` lists the vertices
    already chosen, which may be any distinct ones. An edge listed twice counts once, and a loop is an error.

    Written as closed_interval_game(G) or closed_interval_game(G,convexity="geodesic",chosen=[...]).

    Example: closed_interval_game(complete_bipartite(3,4))
    """

def closed_hull_game(G: Any, convexity: Any = ..., chosen: Any = ...) -> Position:
    """Choose a vertex outside the convex hull of those chosen.

    A move chooses a vertex of the graph G that is outside the hull of the chosen vertices. The hull is reached by
    taking the interval until nothing changes. The game is the sum of those on the components. The interval of a
    set has its vertices and those between two of them: on a shortest path if `convexity` is "geodesic", the
    default; on a chordless path if it is "monophonic"; on a path of three vertices if it is "p3"; on a chordless
    path of three if it is "p3*". `chosen` lists the vertices already chosen, which may be any distinct ones. An
    edge listed twice counts once, and a loop is an error.

    Written as closed_hull_game(G) or closed_hull_game(G,convexity="geodesic",chosen=[...]).

    Example: closed_hull_game(pendant_path(9,2),chosen=[8])
    """

def proper_coloring(G: Any, k: SupportsIndex = ..., colors: Any = ...) -> Position:
    """Colour a vertex of a graph, unlike its neighbours.

    A move gives a blank vertex of the graph G one of the colours 1 to k that no neighbour has. Colours never
    change, and play may end with some vertices blank. `colors` holds the colours already given. The game is the
    sum of those on the components.

    Written as proper_coloring(G,k=2) or proper_coloring(G,k=2,colors={vertex:colour}).

    Example: proper_coloring(pendant_path(13,5))
    """

def distance_coloring(G: Any, k: SupportsIndex = ..., d: SupportsIndex = ..., colors: Any = ...) -> Position:
    """Colour a vertex of a graph, unlike all within distance d.

    A move gives a blank vertex of the graph G one of the colours 1 to k that no vertex within distance d has.
    Distance is taken in all of G, through blank and coloured vertices alike. `colors` holds the colours already
    given. The game is the sum of those on the components of G.

    Written as distance_coloring(G,k=2,d=2) or distance_coloring(G,k=2,d=2,colors={vertex:colour}).

    Example: distance_coloring(path(13))
    """

def oriented_coloring(D: Any, k: SupportsIndex = ..., colors: Any = ...) -> Position:
    """Colour a vertex of a digraph, so that arcs between two colours all go one way.

    A move gives a blank vertex of the digraph D one of the colours 1 to k. No arc may then join equal colours,
    and no two arcs, anywhere in D, may go from x to y and from y to x. D has no loop and no opposite arcs.
    `colors` holds the colours already given. The game is not the sum of those on the components, which share the
    pairs of colours in use. Games joined by + share nothing.

    Written as oriented_coloring(D,k=3) or oriented_coloring(D,k=3,colors={vertex:colour}).

    Example: oriented_coloring(directed_path(7))
    """

def blue_red_coloring(D: Any, colors: Any = ...) -> Position:
    """Colour a vertex of a digraph, so that arcs go from blue to red.

    A move makes a blank vertex of the digraph D blue (colour 1) or red (colour 2). Each arc with both ends
    coloured must go from blue to red. D has no loop and no opposite arcs. `colors` holds the colours already
    given. The game is the sum of those on the components.

    Written as blue_red_coloring(D) or blue_red_coloring(D,colors={vertex:colour}).

    Example: blue_red_coloring(directed_path(523))
    """

def weak_coloring(G: Any, colors: Any = ...) -> Position:
    """Colour a vertex of a graph, so that equal neighbours each see the other colour.

    A move gives a blank vertex of the graph G the colour 1 or 2. Two adjacent vertices may have the same colour
    only if each already has a neighbour of the other. This rule is a reconstruction of the published one.
    `colors` holds the colours already given. The game is the sum of those on the components of G.

    Written as weak_coloring(G) or weak_coloring(G,colors={vertex:colour}).

    Example: weak_coloring(wheel(6))
    """

def sequential_coloring(G: Any, k: SupportsIndex = ..., order: Any = ..., colors: Any = ...) -> Position:
    """Colour the next vertex of a graph, unlike its neighbours.

    A move gives the first blank vertex of `order` one of the colours 1 to k that no neighbour has. If none fits,
    the game is over. `order` lists every vertex once, by default as the graph numbers them. `colors` holds the
    colours already given, to a first part of the order. The game is not the sum of those on the components, which
    share the order. Games joined by + share nothing.

    Written as sequential_coloring(G,k=2) or sequential_coloring(G,k=2,order=[...],colors={vertex:colour}).

    Example: sequential_coloring(path(5),order=[0,2,4,1,3])
    """

def hackenbush(G: Any, ground: Any, cut: Any = ...) -> Position:
    """Cut an edge of a graph that stands on the ground.

    Some vertices of the graph G are on the ground. A move cuts an edge, and every edge that then has no path to
    the ground falls. Loops and repeated edges count. `cut` lists the edges already cut.

    Written as hackenbush(G,ground=[0]) or hackenbush(G,ground=[0],cut=[(u,v),...]).

    Example: hackenbush(grid(5,5),ground=[0])
    """

def token(D: Any, v: Any) -> Position:
    """Slide a token along an arc of any digraph; endless play is a draw.

    A token stands on the vertex v of the digraph D, which may have loops and cycles. A move slides it along one
    arc. A player with no move loses, and endless play is a draw. Tokens in a sum never block each other. Misère
    play and compounds need a token that can reach no cycle.

    Written as token(D,v).

    Example: token(digraph(5,[(1,0),(2,0),(2,1),(3,1),(3,3),(4,0),(4,4)]),4)
    """

def sprouts(n: SupportsIndex) -> Position:
    """Join two spots by a curve, and put a new spot on it.

    There are n spots in the plane. A move draws a curve from a spot to another or to itself, meeting nothing on
    the way, and puts a new spot on it. No spot may have more than three ends of curves. A later position is a
    string in Lemoine and Viennot's notation. Its regions, and the corners of each boundary, are counted from 1.

    Written as sprouts(n) or sprouts("0*2.AB|1AB").

    Example: sprouts(7)
    """

def abelian_group(*orders: SupportsIndex) -> Position:
    """Divide an abelian group by one of its elements.

    The group is Z/a x Z/b x ..., where a factor 0 is Z. A move picks an element other than 0, and leaves the
    quotient by the subgroup that it generates. The element is written in the factors as they are given, and the
    quotient by its invariant factors. Of the elements with isomorphic quotients, only one is listed.

    Written as abelian_group(a,b,...).

    Example: abelian_group(4,8,3)
    """

def group_game(G: Any, chosen: Any = ...) -> Position:
    """Divide a finite group by the normal closure of an element.

    A move picks an element other than 1, and leaves the quotient by the subgroup that its conjugates generate.
    `chosen` lists the elements picked so far. Of the elements with the same normal closure in the quotient, only
    one is listed.

    Written as group_game(G) or group_game(G,chosen=[g,...]).

    Example: group_game(dihedral(12))
    """

def subgroup_game(G: Any, chosen: Any = ...) -> Position:
    """Enlarge a subgroup of a finite group by one element.

    A move picks an element outside the subgroup that the elements picked so far generate. `chosen` lists those.
    Of the elements that lead to the same subgroup, only one is listed.

    Written as subgroup_game(G) or subgroup_game(G,chosen=[g,...]).

    Example: subgroup_game(symmetric(4))
    """

def ring_game(R: Any) -> Position:
    """Divide a commutative ring by one of its elements.

    A move picks an element other than 0, and leaves the quotient by the ideal that it generates. A unit leaves
    the zero ring, which ends the game. Of the elements that generate the same ideal, only the least is listed.

    Written as ring_game(R).

    Example: ring_game(polynomials_mod(2,"x^2","y^3"))
    """

def compound(*components: Any, edges: Any) -> Position:
    """Move in every game of one listed set.

    The components are any positions, counted from 0. An edge is a non-empty list of components. A move chooses an
    edge and makes one move in every component of it, so an edge with a terminal component cannot be chosen.

    Written as compound(g0,g1,...,edges=[[0,1],...]).

    Example: compound(nim(2),nim(3),euclid(5,8),edges=[[0,1],[2]])
    """

def selective(*components: Any) -> Position:
    """Move in as many of the games as you like.

    The components are any positions, counted from 0. A move chooses one or more of them and makes one move in
    each.

    Written as selective(g0,g1,...).

    Example: selective(nim(10**18),proper_nim(4,5,6))
    """

def path(n: SupportsIndex) -> Structure:
    """A graph: vertices 0 to n-1, each joined to the next.

    Written as path(n).
    """

def cycle(n: SupportsIndex) -> Structure:
    """A graph: a path with its ends joined; n is at least 3.

    Written as cycle(n).
    """

def complete(n: SupportsIndex) -> Structure:
    """A graph: n vertices, all joined.

    Written as complete(n).
    """

def complete_bipartite(a: SupportsIndex, b: SupportsIndex) -> Structure:
    """A graph: each of the first a vertices joined to each of the other b.

    Written as complete_bipartite(a,b).
    """

def star(n: SupportsIndex) -> Structure:
    """A graph: the centre 0, joined to the leaves 1 to n.

    Written as star(n).
    """

def wheel(n: SupportsIndex) -> Structure:
    """A graph: the hub 0, joined to a cycle of the vertices 1 to n.

    Written as wheel(n).
    """

def grid(r: Any, c: SupportsIndex) -> Structure:
    """A graph: r rows and c columns; row i, column j is vertex i*c+j.

    Written as grid(r,c).
    """

def hypercube(d: SupportsIndex) -> Structure:
    """A graph: the numbers of d bits, joined if they differ in one.

    Written as hypercube(d).
    """

def petersen(n: SupportsIndex, k: SupportsIndex) -> Structure:
    """A graph: a cycle of n, each i joined to n+i, and n+i to n+(i+k)%n.

    Written as petersen(n,k).
    """

def queen_graph(n: SupportsIndex) -> Structure:
    """A graph: the squares of grid(n,n), joined by a queen's move.

    Written as queen_graph(n).
    """

def pendant_path(n: SupportsIndex, i: SupportsIndex) -> Structure:
    """A graph: the tree T(n,i): path(n-1), and a leaf n-1 at its vertex i.

    Written as pendant_path(n,i).
    """

def graph(*args: Any, **kwargs: Any) -> Structure:
    """A graph: vertices 0 to n-1 or with these names, and the edges listed.

    Written as graph(n,[(u,v),...]) or graph([names],[(u,v),...]).
    """

def digraph(*args: Any, **kwargs: Any) -> Structure:
    """A graph: as graph, with an arc from each u to its v.

    Written as digraph(n,[(u,v),...]) or digraph([names],[(u,v),...]).
    """

def directed_path(n: SupportsIndex) -> Structure:
    """A graph: vertices 0 to n-1, each with an arc to the next.

    Written as directed_path(n).
    """

def directed_cycle(n: SupportsIndex) -> Structure:
    """A graph: a directed path with an arc from n-1 to 0; n is at least 3.

    Written as directed_cycle(n).
    """

def g6(*args: Any, **kwargs: Any) -> Structure:
    """A graph: the graph with this graph6, sparse6 or digraph6 code.

    Written as g6("IheA@GUAo").
    """

def read(*args: Any, **kwargs: Any) -> Structure:
    """A graph: an edge list, an adjacency list, a matrix, graph6, GraphML, GML, DOT and more.

    Written as read("file") or
    read("file",format=,header=,vertices=,first=,entries=,directed=,comments=,separator=).
    """

def union(*args: Any, **kwargs: Any) -> Structure:
    """A graph: the graphs side by side, numbered one after another.

    Written as union(G,H,...).
    """

def join(*args: Any, **kwargs: Any) -> Structure:
    """A graph: their union, with every edge between two of them.

    Written as join(G,H,...).
    """

def cartesian(G: Any, H: Any) -> Structure:
    """A graph: the Cartesian product; with h vertices in H, (u,v) is u*h+v.

    Written as cartesian(G,H).
    """

def complement(G: Any) -> Structure:
    """A graph: the vertices of G, joined where they are not in G.

    Written as complement(G).
    """

def line_graph(G: Any) -> Structure:
    """A graph: the edges of G in increasing order, joined if they meet.

    Written as line_graph(G).
    """

def line_digraph(D: Any) -> Structure:
    """A graph: the arcs of D as listed, with an arc from (i,j) to each (j,m).

    Written as line_digraph(D).
    """

def partial_line_digraph(*args: Any, **kwargs: Any) -> Structure:
    """A graph: these arcs of D, with an arc from (i,j) to each phi(j,m).

    Written as partial_line_digraph(D,arcs) or partial_line_digraph(D,arcs,phi={arc:arc,...}).
    """

def heap_graph(h: SupportsIndex) -> Structure:
    """A graph: a graph whose Node Kayles value is h.

    Written as heap_graph(h).
    """

def looped_tree(m: SupportsIndex) -> Structure:
    """A graph: the forest U(m), whose Weighted Arc-Kayles values all differ.

    Written as looped_tree(m).
    """

def expanded(*args: Any, **kwargs: Any) -> Structure:
    """A graph: the graph on which Arc-Kayles is Weighted Arc-Kayles on G.

    Written as expanded(G) or expanded(G,[w0,w1,...]).
    """

def hull_gadget(*args: Any, **kwargs: Any) -> Structure:
    """A graph: a graph whose hull games have the winner of Node Kayles on G.

    Written as hull_gadget(G) or hull_gadget(G,misere=True).
    """

def coloring_gadget(G: Any, k: SupportsIndex) -> Structure:
    """A graph: G joined to a clique of k-1 last vertices, to be coloured 2 to k.

    Written as coloring_gadget(G,k).
    """

def blue_red_gadget(D: Any) -> Structure:
    """A graph: D and a last vertex with an arc to all, to be coloured blue.

    Written as blue_red_gadget(D).
    """

def cyclic(n: SupportsIndex) -> Structure:
    """A group: the integers modulo n.

    Written as cyclic(n).
    """

def dihedral(n: SupportsIndex) -> Structure:
    """A group: r^n = s^2 = 1 and s r = r^-1 s, of order 2n.

    Written as dihedral(n).
    """

def dicyclic(n: SupportsIndex) -> Structure:
    """A group: r^2n = 1, s^2 = r^n and s r = r^-1 s, of order 4n.

    Written as dicyclic(n).
    """

def symmetric(n: SupportsIndex) -> Structure:
    """A group: all permutations of 0, ..., n-1.

    Written as symmetric(n).
    """

def alternating(n: SupportsIndex) -> Structure:
    """A group: the even permutations of 0, ..., n-1.

    Written as alternating(n).
    """

def permutations(*args: Any, **kwargs: Any) -> Structure:
    """A group: the group that these lists of images generate.

    Written as permutations([[1,0,2],...]).
    """

def product(*args: Any, **kwargs: Any) -> Structure:
    """A ring: the direct product of groups, or of rings.

    Written as product(A,B,...).
    """

def integers_mod(n: SupportsIndex) -> Structure:
    """A ring: Z/n.

    Written as integers_mod(n).
    """

def polynomials_mod(*args: Any, **kwargs: Any) -> Structure:
    """A ring: F_p[the letters that occur] modulo these polynomials; it must be finite.

    Written as polynomials_mod(p,"x^2",...).
    """

def integers() -> Structure:
    """A ring: Z.

    Written as integers().
    """

def polynomials(*args: Any, **kwargs: Any) -> Structure:
    """A ring: R[x,...] or a quotient of it, where R is integers() or integers_mod(p).

    Written as polynomials(R,"x",...) or polynomials(R,"x",...,mod=["x^2",...]).
    """
