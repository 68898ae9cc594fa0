/**
 * Window functions, over input that is sorted by partition and order. Start with
 * {@link io.bennu.exec.window.WindowNode}. Aggregates of frames are in the aggregate package.
 */
package io.bennu.exec.window;
