//! What each column means.

/// None for a column that explains itself, or that a plug-in has made.
pub fn meaning(table: &str, header: &str) -> Option<&'static str> {
    of_table(table, header).or_else(|| of_edges(header)).or_else(|| of_modules(header)).or_else(|| of_learners(header))
}

fn of_table(table: &str, header: &str) -> Option<&'static str> {
    Some(match (table, header) {
        ("edges", "q") => "the expected share of false edges from the best down to this one",
        ("edges", "effect") => {
            "the change in the target for one standard deviation of the regulator, in standard deviations"
        }
        ("edges", "stability") => "the share of resamples or restarts in which the edge comes back",
        ("associations", "effect") => {
            "in standard deviations of activity: a level's mean less that of the rest, a correlation, or a log hazard ratio"
        }
        ("associations", "level") => "the group that is tested against the rest",
        ("associations", "name") => "the regulon or module",
        ("support", "average_precision") => "how well the data rank its known targets when they are held out",
        ("support", "by_counting") => "the same without the data, from numbers of targets alone",
        ("support", "supported") => "whether the data back its regulon",
        ("support", "auroc") => "the chance that a held-out target ranks above another gene",
        (_, "known_targets") => "its targets in the prior",
        (_, "new_targets") => "its selected targets that the prior lacks",
        (_, "p") => "the chance of as strong a result if there were nothing to find",
        (_, "q") => "the expected share of false findings among those at least as strong",
        (_, "half_life") => "the time in which a gene's level falls by half without any drive",
        (_, "action") => "what the checks did with the sample",
        (_, "used_as") => "the sample that it became",
        (_, "values") => "what was done to its values",
        (_, "start" | "end") => "the most likely times of the stimulus",
        (_, "hidden") => "the number of hidden states",
        (_, "bound") => "the lower bound on the log evidence; larger is better",
        _ => return None,
    })
}

fn of_edges(header: &str) -> Option<&'static str> {
    Some(match header {
        "score" => {
            "the learner's evidence for the edge; larger is better, and only its order compares between learners"
        }
        "sign" => "+ if the target rises with the regulator, and - if it falls",
        "selected" => "whether the edge passes the learner's own threshold",
        "probability" => "the probability that it is there, under the learner's model",
        "z" => "the effect over its standard deviation",
        "direct" => "the part of the effect that passes through no hidden state",
        "in_prior" => "1 if the prior has the edge",
        "targets" => "the targets of its selected edges",
        "regulon" => "the genes that its activity is measured by",
        _ => return None,
    })
}

fn of_modules(header: &str) -> Option<&'static str> {
    Some(match header {
        "first split" => "the rule at the root of its tree, in the units of the input",
        "q of the split" => "the false discovery rate of that rule, against shuffled samples",
        "held-out R²" => {
            "the share of the module's variance that its regulators predict, in samples that the trees did not see"
        }
        "most enriched in" => "the gene set with the smallest q, if that is below 0.05",
        "overlap" => "the genes that the module and the set share",
        "set_size" => "the fitted genes of the set",
        "class" => "the sets that share a description in their file",
        "regulators" => "its members that may regulate",
        "splits" => "the disjunctions within it: rules that hold if any of several of its members does",
        "gain" => "the gain in log likelihood from those splits",
        "merit" => "how well its disjunctions explain the modules",
        "random_merit" => "the same for matched random sets",
        _ => return None,
    })
}

fn of_learners(header: &str) -> Option<&'static str> {
    Some(match header {
        "rank" => "its place among the learners that it can be compared with",
        "aupr" => "the area under the precision-recall curve; 1 is perfect",
        "aupr_sd" => "its standard deviation over seeds",
        "auroc" => "the chance that a true edge ranks above a false one; 0.5 is random",
        "early_precision" => "the share of true edges among as many top edges as there are true ones",
        "random" => "the precision of a random ranking",
        "agreement" => "the mean share of its top edges that another learner also has at its top",
        "seconds" => "the time of one fit on the clock",
        "cpu_seconds" => "its time on all processors",
        "memory_mb" => "its peak memory",
        _ if header.ends_with("_density_gain") => {
            "the held-out log density per value, over that of each gene's mean and spread; larger is better"
        }
        _ if header.ends_with("_r2") => "the share of held-out variance that it predicts",
        _ => return None,
    })
}
