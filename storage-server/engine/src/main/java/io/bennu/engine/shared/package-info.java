/** What an engine asks of a cluster, when that holds its rows and its catalog. */
package io.bennu.engine.shared;
