package weka.core.converters;

import java.io.IOException;
import java.io.Reader;
import java.io.StreamTokenizer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import weka.core.Attribute;
import weka.core.BulkRows;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;
import weka.core.SparseRows;

/**
 * WEKA's ARFF reader over a passage of rows. It also takes numpy's spellings of NaN and infinity,
 * and fails where WEKA would drop text: at a surplus value and at a quote that is not closed.
 */
public final class ArffRows extends ArffLoader.ArffReader {
  /** Enough decimals for every double to be read back exactly. */
  private static final int ALL_DECIMALS = 340;

  public double[] values;
  public SparseRows stored;
  public double[] weights;
  public boolean[] sparse;
  public int[] lines;

  private final Text text;
  private final Instances template;
  private int rowLine;
  private int column;
  private boolean inSparseRow;

  /** Characters that know their line. Unlike StringReader, it takes no lock for each. */
  public static final class Text extends Reader {
    private final String characters;
    private int position;
    private int newlines;
    private int last;

    public Text(byte[] utf8) {
      characters = new String(utf8, StandardCharsets.UTF_8);
    }

    /** The line, from 1, of the last character read. */
    public int line() {
      return last == '\n' ? newlines : newlines + 1;
    }

    @Override
    public int read() {
      if (position == characters.length()) {
        return -1;
      }
      last = characters.charAt(position++);
      if (last == '\n') {
        newlines++;
      }
      return last;
    }

    @Override
    public int read(char[] buffer, int offset, int length) {
      throw new UnsupportedOperationException("The tokenizer reads one character at a time.");
    }

    @Override
    public void close() {}
  }

  private static final class StrictTokenizer extends StreamTokenizer {
    private final Text text;

    StrictTokenizer(Text text) {
      super(text);
      this.text = text;
    }

    @Override
    public int nextToken() throws IOException {
      int type = super.nextToken();
      if ((type == '\'' || type == '"') && text.last != type) {
        throw new IOException("a quote is not closed");
      }
      return type;
    }
  }

  public ArffRows(Instances template, Text text) throws IOException {
    super(text, template, 0, 0, true);
    this.template = template;
    this.text = text;
    m_Tokenizer = new StrictTokenizer(text);
    initTokenizer();
  }

  public static Instances header(Text text) throws IOException {
    return new ArffLoader.ArffReader(text, 0, true).getStructure();
  }

  /** Returns the rows as WEKA writes them, at full precision. */
  public static byte[] written(Instances rows) {
    StringBuilder written = new StringBuilder();
    for (Instance row : rows) {
      written.append(row.toStringMaxDecimalDigits(ALL_DECIMALS)).append('\n');
    }
    return written.toString().getBytes(StandardCharsets.UTF_8);
  }

  /** Puts at most so many rows in values, or else in stored, and returns how many there were. */
  public int read(int most, boolean dense) throws IOException {
    int width = template.numAttributes();
    m_Data = template.stringFreeStructure();
    values = new double[dense ? most * width : 0];
    stored = new SparseRows();
    weights = new double[most];
    sparse = new boolean[most];
    lines = new int[most];
    int count = 0;
    for (Instance row; count < most && (row = readInstance(m_Data)) != null; count++) {
      if (dense) {
        System.arraycopy(BulkRows.valuesOf(row), 0, values, count * width, width);
      } else {
        stored.add(row, -1);
      }
      weights[count] = row.weight();
      sparse[count] = inSparseRow;
      lines[count] = rowLine;
    }
    stored.trimmed();
    values = count == most || !dense ? values : Arrays.copyOf(values, count * width);
    return count;
  }

  /** The strings that the rows of the last read refer to. */
  public String[] strings(int attribute) {
    return BulkRows.labels(m_Data.attribute(attribute));
  }

  /** The attribute whose value was being read, or -1 between values. */
  public int column() {
    return column;
  }

  public String token() {
    return m_Tokenizer.sval == null ? "" : m_Tokenizer.sval;
  }

  @Override
  protected void getFirstToken() throws IOException {
    super.getFirstToken();
    rowLine = text.line();
    inSparseRow = m_Tokenizer.ttype == '{';
    column = inSparseRow ? -1 : 0;
    respell();
  }

  @Override
  protected void getIndex() throws IOException {
    column = -1;
    super.getIndex();
  }

  @Override
  protected void getNextToken() throws IOException {
    int next = inSparseRow ? Integer.parseInt(m_Tokenizer.sval) : column + 1;
    column = -1;
    super.getNextToken();
    column = m_Tokenizer.ttype == StreamTokenizer.TT_WORD || m_Tokenizer.ttype == '?' ? next : -1;
    respell();
  }

  @Override
  protected double getInstanceWeight() throws IOException {
    column = -1;
    int next = m_Tokenizer.nextToken();
    m_Tokenizer.pushBack();
    double weight = super.getInstanceWeight();
    boolean rowEnded = next == StreamTokenizer.TT_EOL || next == StreamTokenizer.TT_EOF;
    if (!rowEnded && !(Double.isFinite(weight) && weight >= 0)) {
      throw new IOException("what follows the last value is not a weight of 0 or more");
    }
    return weight;
  }

  /** An omitted string would be whichever string WEKA met first, so it is missing instead. */
  @Override
  protected Instance getInstanceSparse(boolean flag) throws IOException {
    if (m_stringAttIndices.isEmpty()) {
      return super.getInstanceSparse(flag);
    }
    Arrays.fill(m_IndicesBuffer, -1);
    Instance row = super.getInstanceSparse(flag);
    double[] filled = row.toDoubleArray();
    for (int attribute : m_stringAttIndices) {
      if (Arrays.stream(m_IndicesBuffer).noneMatch(index -> index == attribute)) {
        filled[attribute] = Double.NaN;
      }
    }
    return new SparseInstance(row.weight(), filled);
  }

  private void respell() {
    String word = m_Tokenizer.sval;
    if (column < 0 || word == null || word.isEmpty() || word.charAt(word.length() - 1) <= '9'
        || template.attribute(column).type() != Attribute.NUMERIC) {
      return;
    }
    m_Tokenizer.sval = word.toLowerCase(Locale.ROOT)
        .replaceFirst("^[+-]?nan$", "NaN").replaceFirst("^([+-]?)inf(inity)?$", "$1Infinity");
    if (m_Tokenizer.sval.equals(word.toLowerCase(Locale.ROOT))) {
      m_Tokenizer.sval = word;
    }
  }
}
