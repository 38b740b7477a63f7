package org.odpskit.core.cloud.sample;

import org.odpskit.engine.error.UserException;

/**
 * How much a local run downloads.
 *
 * @param rows per table or partition
 * @param refresh whether earlier downloads are fetched again
 */
public record Sampling(long rows, boolean refresh) {
    public Sampling {
        if (rows < 1) {
            throw new UserException("odps.sampleRows is " + rows + ".", "Give a number from 1 up.");
        }
    }
}
