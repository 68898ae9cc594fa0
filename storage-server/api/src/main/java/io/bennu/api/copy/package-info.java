/** What a copy between databases chooses, and how it is verified. */
package io.bennu.api.copy;
