package io.bennu.jdbc.session;

/**
 * A write statement to run once for each row of its parameters.
 *
 * @param firstEntry the place of its first row in the batch, and so in the update counts
 */
record Step(Command command, Parameters bound, int firstEntry) {}
