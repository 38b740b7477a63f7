package org.odpskit.engine.files;

/** One row of a file, still as text. {@code line} is where it starts, since a quoted cell may span lines. */
record CsvRow(long line, String[] cells, boolean[] quoted) {

    int width() {
        return cells.length;
    }

    boolean isBlank() {
        return isBlankFrom(0);
    }

    boolean isBlankFrom(int position) {
        for (int i = position; i < cells.length; i++) {
            if (!cells[i].isBlank()) {
                return false;
            }
        }
        return true;
    }

    /** The width without the blank cells that a delimiter at the end of the line makes. */
    int filledWidth() {
        int width = cells.length;
        while (width > 0 && cells[width - 1].isBlank()) {
            width--;
        }
        return width;
    }
}
