package io.bennu.cli.load;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.cli.Text;
import io.bennu.cli.files.Progress;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.IOUtils;

/** The text to load, which can be read many times. A pipe is first copied to a temporary file. */
final class Input implements Closeable {
  private static final int BUFFER = 1 << 16;
  private static final int SAMPLE_CHARS = 1 << 20;
  private static final String GZIP = "1f8b";

  /** The first bytes of what is often taken for a text file. */
  private static final Map<String, String> NOT_TEXT = Map.of(
      "504b0304", "a workbook or a zip archive. Save its table as CSV, or unpack it",
      "d0cf11e0", "a workbook. Save its table as CSV",
      "28b52ffd", "compressed with zstd. Unpack it into standard input",
      "fd377a58", "compressed with xz. Unpack it into standard input",
      "425a68393141", "compressed with bzip2. Unpack it into standard input",
      "5041523115", "Parquet. Save it as CSV or JSON Lines");

  private final String name;
  private final FileChannel bytes;
  private final Charset encoding;
  private final Progress progress;

  private Input(String name, FileChannel bytes, Charset encoding, Progress progress) {
    this.name = name;
    this.bytes = bytes;
    this.encoding = encoding;
    this.progress = progress;
  }

  static Input of(String file, InputStream standard, Charset encoding, Progress progress)
      throws IOException {
    if (file.equals("-")) {
      return new Input("standard input", copy(standard, progress), encoding, progress);
    }
    FileInputStream in = new FileInputStream(file);
    if (new File(file).isFile()) {
      return new Input(file, in.getChannel(), encoding, progress);
    }
    try (in) {
      return new Input(file, copy(in, progress), encoding, progress);
    }
  }

  private static FileChannel copy(InputStream in, Progress progress) throws IOException {
    // Only this user can read it, and it goes when it is closed or the process ends.
    FileChannel copy = FileChannel.open(
        Files.createTempFile("bennu-load-", ".tmp"),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
    try (Progress.Bar bar = progress.bytes("Receiving", -1)) {
      byte[] buffer = new byte[BUFFER];
      OutputStream out = Channels.newOutputStream(copy);
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        out.write(buffer, 0, count);
        bar.stepTo(copy.position());
      }
      return copy;
    } catch (IOException e) {
      copy.close();
      throw e;
    }
  }

  /** The start of the text, after some lines. It may end in the middle of a row. */
  String sample(int skippedLines) throws IOException {
    try (BufferedReader text = open("", skippedLines)) {
      char[] buffer = new char[SAMPLE_CHARS];
      return new String(buffer, 0, IOUtils.read(text, buffer));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /**
   * Reads from the start, whatever other readers do. Give each value to {@link #requireDecoded}.
   *
   * @param task the label of its progress bar; empty for none
   */
  BufferedReader open(String task, int skippedLines) throws IOException {
    Progress.Bar bar = task.isEmpty() ? done -> {} : progress.bytes(task, bytes.size());
    InputStream in = new BufferedInputStream(new Pass(bar), BUFFER);
    for (Map.Entry<String, String> kind : NOT_TEXT.entrySet()) {
      if (startsWith(kind.getKey())) {
        throw SqlError.BAD_ARGUMENT.with(name + " is " + kind.getValue() + ".");
      }
    }
    // The JDK's gzip reader would take a damaged second member for the end of the file.
    BufferedReader text =
        Text.reader(startsWith(GZIP) ? new GzipCompressorInputStream(in, true) : in, encoding);
    int skipped = 0;
    while (skipped < skippedLines && text.readLine() != null) {
      skipped++;
    }
    return text;
  }

  private boolean startsWith(String hex) throws IOException {
    byte[] magic = HexFormat.of().parseHex(hex);
    ByteBuffer start = ByteBuffer.allocate(magic.length);
    return bytes.read(start, 0) == magic.length && Arrays.equals(start.array(), magic);
  }

  void requireDecoded(String text, long line) {
    try {
      Text.requireDecoded(text, "Name it, as in --encoding windows-1252, or save it as UTF-8.");
    } catch (BennuException e) {
      throw e.at(place(line));
    }
  }

  BennuException unreadable(IOException cause) {
    return SqlError.STORAGE_FAILURE.with(
        "%s is damaged or cannot be read: %s."
            .formatted(name, requireNonNullElse(cause.getMessage(), "it ends too early")),
        cause);
  }

  Charset encoding() {
    return encoding;
  }

  String place(long line) {
    return name + ", line " + line;
  }

  @Override
  public String toString() {
    return name;
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }

  private final class Pass extends InputStream {
    private final Progress.Bar bar;
    private long position;

    Pass(Progress.Bar bar) {
      this.bar = bar;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = bytes.read(ByteBuffer.wrap(into, offset, length), position);
      position += Math.max(0, count);
      bar.stepTo(position);
      return count;
    }

    @Override
    public void close() {
      bar.close();
    }
  }
}
