package dev.driftless.cdc.dialect;

/**
 * Regular expressions for the parts of a database's SQL in which a semicolon ends nothing.
 *
 * @param quote a string or a quoted name
 */
public record Syntax(String comment, String quote) {
  public static final Syntax STANDARD =
      new Syntax("--[^\r\n]*+|/\\*.*?\\*/", "'[^']*+'|\"[^\"]*+\"|`[^`]*+`");

  /** Also this kind of quote, which is tried first. */
  public Syntax withQuote(String other) {
    return new Syntax(comment, other + "|" + quote);
  }
}
