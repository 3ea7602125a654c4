"""Growing, pruning and applying trees, on arrays. Nothing here knows of names, pandas or SymPy.

Read it in this order:

    table, rules      what a learner is given
    nodes, flow       a tree as flat arrays, and rows on their way down it
    criteria, batch   impurity, and the nodes that are searched together
    trial, splits     those nodes on some features, and what a search of them finds
    multiway          splits with one branch per value, scored in floats
    cuts, subsets     two-way splits by a threshold or by groups of values, likewise
    search, scores    all features' searches, side by side
    ranking, ties     the best feature for each node, in floats, and whether floats are enough
    settle            the same choice in exact numbers, for close calls and for the working
    choice            floats first, then exact numbers where needed
    grow              level by level, with no recursion
    prune, weakest    bottom-up pruning, and the weakest-link sequence
    weka, weka_prune  where J48 departs from all of the above
"""
