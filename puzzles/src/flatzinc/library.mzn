% The solver's library for MiniZinc. `statewalk flatzinc --register` writes each part to the file
% that its first line names. A predicate with no body reaches the solver whole.

%%% redefinitions.mzn
include "nosets.mzn";
include "statewalk_builtins.mzn";

%%% statewalk_builtins.mzn
predicate statewalk_all_different(array[int] of var int: x);
predicate statewalk_count(array[int] of var int: x, var int: value, var int: total);
predicate statewalk_cardinality(array[int] of var int: x, array[int] of int: values,
    array[int] of var int: totals);
predicate statewalk_inverse(array[int] of var int: f, int: f_first, array[int] of var int: g,
    int: g_first);
predicate statewalk_table(array[int] of var int: x, array[int] of int: cells);
predicate statewalk_regular(array[int] of var int: word, int: symbols, array[int] of int: moves,
    int: start, set of int: accepting);
predicate statewalk_circuit(array[int] of var int: next, int: first);
predicate statewalk_subcircuit(array[int] of var int: next, int: first);
predicate statewalk_connected(array[int] of int: from, array[int] of int: to,
    array[int] of var bool: nodes, array[int] of var bool: edges);
predicate statewalk_no_overlap(array[int] of var int: starts, array[int] of var int: durations);
predicate statewalk_cumulative(array[int] of var int: starts, array[int] of var int: durations,
    array[int] of var int: heights, var int: capacity);
predicate statewalk_no_overlap_2d(array[int] of var int: x, array[int] of var int: y,
    array[int] of var int: widths, array[int] of var int: heights);
predicate statewalk_lex_less(array[int] of var int: x, array[int] of var int: y);
predicate statewalk_lex_at_most(array[int] of var int: x, array[int] of var int: y);
predicate statewalk_precedence(array[int] of var int: x, array[int] of int: values);

function int: statewalk_first(array[int] of var int: x) =
    if length(x) = 0 then 1 else min(index_set(x)) endif;
test statewalk_positive(array[int] of var int: x) =
    forall(i in index_set(x))(has_bounds(x[i]) /\ lb(x[i]) > 0);

%%% redefinitions-2.0.mzn
predicate bool_clause_reif(array[int] of var bool: as, array[int] of var bool: bs, var bool: b);
predicate array_int_maximum(var int: m, array[int] of var int: x);
predicate array_int_minimum(var int: m, array[int] of var int: x);
predicate array_float_maximum(var float: m, array[int] of var float: x);
predicate array_float_minimum(var float: m, array[int] of var float: x);

%%% fzn_all_different_int.mzn
predicate fzn_all_different_int(array[int] of var int: x) = statewalk_all_different(x);

%%% fzn_count_eq.mzn
predicate fzn_count_eq(array[int] of var int: x, var int: y, var int: c) = statewalk_count(x, y, c);

%%% fzn_global_cardinality.mzn
predicate fzn_global_cardinality(array[int] of var int: x, array[int] of int: cover,
    array[int] of var int: counts) = statewalk_cardinality(x, cover, counts);

%%% fzn_inverse.mzn
predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
    statewalk_inverse(f, statewalk_first(f), invf, statewalk_first(invf));

%%% fzn_table_int.mzn
predicate fzn_table_int(array[int] of var int: x, array[int, int] of int: t) =
    if length(x) = 0 then true else statewalk_table(x, array1d(t)) endif;

%%% fzn_table_bool.mzn
predicate fzn_table_bool(array[int] of var bool: x, array[int, int] of bool: t) =
    if length(x) = 0 then true else statewalk_table(x, [bool2int(cell) | cell in t]) endif;

%%% fzn_regular.mzn
predicate fzn_regular(array[int] of var int: x, int: Q, int: S, array[int, int] of int: d, int: q0,
    set of int: F) = statewalk_regular(x, S, array1d(d), q0, F);

%%% fzn_circuit.mzn
predicate fzn_circuit(array[int] of var int: x) = statewalk_circuit(x, statewalk_first(x));

%%% fzn_subcircuit.mzn
predicate fzn_subcircuit(array[int] of var int: x) = statewalk_subcircuit(x, statewalk_first(x));

%%% fzn_connected.mzn
predicate fzn_connected(array[int] of $$N: from, array[int] of $$N: to, array[$$N] of var bool: ns,
    array[int] of var bool: es) =
    let { int: first = statewalk_first(ns) } in
    exists(ns) /\ forall(e in index_set(es))(es[e] -> ns[from[e]] /\ ns[to[e]]) /\
    statewalk_connected([n - first | n in from], [n - first | n in to], ns, es);

%%% fzn_disjunctive.mzn
predicate fzn_disjunctive(array[int] of var int: s, array[int] of var int: d) =
    statewalk_no_overlap(s, d);

%%% fzn_disjunctive_strict.mzn
% Here a task of no duration may not lie within another either.
predicate fzn_disjunctive_strict(array[int] of var int: s, array[int] of var int: d) =
    statewalk_no_overlap(s, d) /\
    forall(i, j in index_set(s) where i != j /\ not statewalk_positive([d[i]]))(
        d[i] > 0 \/ s[i] <= s[j] \/ s[i] >= s[j] + d[j]);

%%% fzn_cumulative.mzn
predicate fzn_cumulative(array[int] of var int: s, array[int] of var int: d,
    array[int] of var int: r, var int: b) = statewalk_cumulative(s, d, r, b);

%%% fzn_diffn.mzn
% Here a rectangle with no area may not lie within another either.
predicate fzn_diffn(array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx,
    array[int] of var int: dy) =
    if statewalk_positive(dx ++ dy) then statewalk_no_overlap_2d(x, y, dx, dy)
    else forall(i, j in index_set(x) where j < i)(
        exists([x[a] + dx[a] <= x[i + j - a] \/ y[a] + dy[a] <= y[i + j - a] | a in [i, j]]))
    endif;

%%% fzn_lex_less_int.mzn
predicate fzn_lex_less_int(array[int] of var int: x, array[int] of var int: y) =
    statewalk_lex_less(x, y);

%%% fzn_lex_lesseq_int.mzn
predicate fzn_lex_lesseq_int(array[int] of var int: x, array[int] of var int: y) =
    statewalk_lex_at_most(x, y);

%%% fzn_lex_less_bool.mzn
predicate fzn_lex_less_bool(array[int] of var bool: x, array[int] of var bool: y) =
    statewalk_lex_less(x, y);

%%% fzn_lex_lesseq_bool.mzn
predicate fzn_lex_lesseq_bool(array[int] of var bool: x, array[int] of var bool: y) =
    statewalk_lex_at_most(x, y);

%%% fzn_value_precede_int.mzn
predicate fzn_value_precede_int(int: s, int: t, array[int] of var int: x) =
    statewalk_precedence(x, [s, t]);

%%% fzn_value_precede_chain_int.mzn
predicate fzn_value_precede_chain_int(array[int] of int: T, array[int] of var int: X) =
    statewalk_precedence(X, T);
