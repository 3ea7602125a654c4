"""Growing, pruning and applying trees, on arrays. Nothing here knows of names, pandas or SymPy.

Read it in this order:

    table, rules      what a learner is given
    nodes, flow       a tree as flat arrays, and rows on their way down it
    criteria, batch   impurity, and the nodes that are searched together
    search, subsets   the ways to split on one feature, scored in floats
    choice            the best feature for each node, in floats
    settle            the same choice in exact numbers, for close calls and for the working
    grow              level by level, with no recursion
    prune, weakest    bottom-up pruning, and the weakest-link sequence
    weka, weka_prune  where J48 departs from all of the above
"""
