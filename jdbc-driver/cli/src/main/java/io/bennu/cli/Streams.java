package io.bennu.cli;

import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;

/** Standard input, output and error. Whoever writes to {@code out} flushes it. */
record Streams(InputStream in, Writer out, PrintWriter err) {}
