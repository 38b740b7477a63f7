package org.odpskit.jobs.product.step;

import com.aliyun.odps.data.Record;
import com.aliyun.odps.mapred.TaskContext;
import com.aliyun.odps.mapred.utils.SchemaUtils;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;

/** A task's way into one output table. */
public final class Output {
    private static final MathContext FOUR_DIGITS = new MathContext(4);

    private final TaskContext context;
    private final String label;
    private final Record row;

    /** For a step with a single output. */
    public Output(TaskContext context) throws IOException {
        this(context, context.getOutputTableInfo()[0].getLabel());
    }

    public Output(TaskContext context, String label) throws IOException {
        this.context = context;
        this.label = label;
        row = context.createOutputRecord(label);
    }

    /** For figures that people read, where more digits would be noise. */
    public static double rounded(double figure) {
        return BigDecimal.valueOf(figure).round(FOUR_DIGITS).doubleValue();
    }

    public void write(Object... cells) throws IOException {
        if (cells.length != row.getColumnCount()) {
            throw new IOException("This job writes " + cells.length + " columns, but its output table has "
                    + SchemaUtils.toString(row.getColumns()) + ". Name a table with the columns of the default one.");
        }
        row.set(cells);
        context.write(row, label);
    }
}
