package io.bennu.engine.tablet;

import io.bennu.engine.block.NewRows;

/** A moment between two commits, and a tablet's new rows at that moment. */
public record Cut(long commit, NewRows newRows) {}
