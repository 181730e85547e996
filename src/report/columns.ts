/** One column of a table, in text or in a page. */
export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row) => string;
  /** Numbers are aligned to the right. */
  readonly isNumeric?: boolean;
  /** For a column of verdicts, which a page colours. */
  readonly isGood?: (row: Row) => boolean;
}
