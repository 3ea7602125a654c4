"""Growing, pruning and applying trees, on arrays. Nothing here knows of names, pandas or SymPy.

Read it in this order:

    criteria          what a split is scored by
    matrix, settings  what a learner is given
    nodes, flow       a tree as flat arrays, and rows on their way down it
    batch, pairs      the nodes that are searched together, and their sums for each value of a feature
    splits            what a search finds
    cuts, subsets     two-way splits by a threshold or by groups of values, scored in floats
    search            splits with one branch for each value, and every feature's search side by side
    settle            one node's counts and scores in exact numbers
    splitter          each node's best split: floats first, then exact numbers where they are close
    grow              level by level, with no recursion
    examine           one node looked at again in full, for the working
    prune, weakest    bottom-up pruning, and the weakest-link sequence
    forest, boosting  many trees: on samples of the rows, or one after another
    j48               where Weka's J48 departs from all of the above
"""
