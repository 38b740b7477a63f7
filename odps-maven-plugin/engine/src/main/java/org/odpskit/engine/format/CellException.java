package org.odpskit.engine.format;

/** A value that does not fit its column. The message says what would, as in "a whole number". */
public final class CellException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    public CellException(String expected) {
        super(expected);
    }
}
