package org.odpskit.jobs.product.signal;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.stream.Stream;
import org.odpskit.engine.junit.LocalOdps;

/** The five jobs, in the order of the flow. */
public final class Signals {
    static final String SEQUENCES = "train_user_item_category";
    static final String EDGES = "train_item_category_edge";
    static final String POINTS = "train_item_category_point";
    static final String ITEM_SCORES = "train_item_score";
    static final String USER_SCORES = "train_user_item_category_score";
    static final String CATEGORY_SCORES = "train_item_category_score";
    static final String HOBBIES = "train_user_item_category_score_out";

    private Signals() {}

    /** Returns their warnings. */
    public static List<String> runAll(LocalOdps odps) {
        return Stream.of(CategorySequence.class, CategoryGraph.class, ItemScore.class, CategoryScore.class, Hobby.class)
                .flatMap(job -> odps.run(job).warnings().stream())
                .collect(toList());
    }
}
