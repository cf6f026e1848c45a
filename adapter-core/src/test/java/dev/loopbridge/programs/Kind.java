package dev.loopbridge.programs;

/**
 * One construct of the random programs. Its action makes the call, runs the node's children through
 * a {@link Frame} that says who may cancel them, and enters what it makes and gets in the {@link
 * Books}. It must end by itself if its children do.
 *
 * @param weight how often it is drawn, relative to the others
 */
record Kind(String name, int children, int weight, Action action) {
  interface Action {
    void run(Frame frame, Node node) throws Exception;
  }
}
