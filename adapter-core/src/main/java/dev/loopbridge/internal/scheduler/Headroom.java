package dev.loopbridge.internal.scheduler;

/**
 * Makes a nearly full stack overflow before a hand-off of the baton begins, not half-way through.
 *
 * <p>An overflow inside {@code unpark} or {@code Thread.start} loses the thread that was to run
 * next, and nothing can repair that. So each public entry point first calls a method whose frame is
 * larger than any hand-off needs. HotSpot checks for the interpreter's frame in compiled code too,
 * in case it must deoptimise, and there the check is a store to each of two pages.
 *
 * <p>Code that is already changing a loop's state must not call this. The check is a defence, not a
 * promise: loading a class or linking a lambda takes more stack than it leaves.
 *
 * <p>The JIT moves the check to the start of any method that it inlines this into. So begin what
 * must be undone after an overflow in the same method whose {@code try} undoes it.
 */
public final class Headroom {
  // Never set. Reading it keeps a point at which compiled code could deoptimise.
  private static volatile boolean never;

  private Headroom() {}

  /** Throws {@link StackOverflowError} unless about 8 kB of stack are left. */
  @SuppressWarnings({"unused", "MultiVariableDeclaration"})
  public static void ensure() {
    // spotless:off
    long aA, aB, aC, aD, aE, aF, aG, aH, aI, aJ, aK, aL, aM, aN, aO, aP, aQ, aR, aS, aT, aU, aV, aW,
        aX, aY, aZ, bA, bB, bC, bD, bE, bF, bG, bH, bI, bJ, bK, bL, bM, bN, bO, bP, bQ, bR, bS, bT,
        bU, bV, bW, bX, bY, bZ, cA, cB, cC, cD, cE, cF, cG, cH, cI, cJ, cK, cL, cM, cN, cO, cP, cQ,
        cR, cS, cT, cU, cV, cW, cX, cY, cZ, dA, dB, dC, dD, dE, dF, dG, dH, dI, dJ, dK, dL, dM, dN,
        dO, dP, dQ, dR, dS, dT, dU, dV, dW, dX, dY, dZ, eA, eB, eC, eD, eE, eF, eG, eH, eI, eJ, eK,
        eL, eM, eN, eO, eP, eQ, eR, eS, eT, eU, eV, eW, eX, eY, eZ, fA, fB, fC, fD, fE, fF, fG, fH,
        fI, fJ, fK, fL, fM, fN, fO, fP, fQ, fR, fS, fT, fU, fV, fW, fX, fY, fZ, gA, gB, gC, gD, gE,
        gF, gG, gH, gI, gJ, gK, gL, gM, gN, gO, gP, gQ, gR, gS, gT, gU, gV, gW, gX, gY, gZ, hA, hB,
        hC, hD, hE, hF, hG, hH, hI, hJ, hK, hL, hM, hN, hO, hP, hQ, hR, hS, hT, hU, hV, hW, hX, hY,
        hZ, iA, iB, iC, iD, iE, iF, iG, iH, iI, iJ, iK, iL, iM, iN, iO, iP, iQ, iR, iS, iT, iU, iV,
        iW, iX, iY, iZ, jA, jB, jC, jD, jE, jF, jG, jH, jI, jJ, jK, jL, jM, jN, jO, jP, jQ, jR, jS,
        jT, jU, jV, jW, jX, jY, jZ, kA, kB, kC, kD, kE, kF, kG, kH, kI, kJ, kK, kL, kM, kN, kO, kP,
        kQ, kR, kS, kT, kU, kV, kW, kX, kY, kZ, lA, lB, lC, lD, lE, lF, lG, lH, lI, lJ, lK, lL, lM,
        lN, lO, lP, lQ, lR, lS, lT, lU, lV, lW, lX, lY, lZ, mA, mB, mC, mD, mE, mF, mG, mH, mI, mJ,
        mK, mL, mM, mN, mO, mP, mQ, mR, mS, mT, mU, mV, mW, mX, mY, mZ, nA, nB, nC, nD, nE, nF, nG,
        nH, nI, nJ, nK, nL, nM, nN, nO, nP, nQ, nR, nS, nT, nU, nV, nW, nX, nY, nZ, oA, oB, oC, oD,
        oE, oF, oG, oH, oI, oJ, oK, oL, oM, oN, oO, oP, oQ, oR, oS, oT, oU, oV, oW, oX, oY, oZ, pA,
        pB, pC, pD, pE, pF, pG, pH, pI, pJ, pK, pL, pM, pN, pO, pP, pQ, pR, pS, pT, pU, pV, pW, pX,
        pY, pZ, qA, qB, qC, qD, qE, qF, qG, qH, qI, qJ, qK, qL, qM, qN, qO, qP, qQ, qR, qS, qT, qU,
        qV, qW, qX, qY, qZ, rA, rB, rC, rD, rE, rF, rG, rH, rI, rJ, rK, rL, rM, rN, rO, rP, rQ, rR,
        rS, rT, rU, rV, rW, rX, rY, rZ, sA, sB, sC, sD, sE, sF, sG, sH, sI, sJ, sK, sL, sM, sN, sO,
        sP, sQ, sR, sS, sT, sU, sV, sW, sX, sY, sZ, tA, tB, tC, tD, tE, tF, tG, tH, tI, tJ, tK, tL,
        tM, tN, tO, tP, tQ, tR;
    // spotless:on
    if (never) {
      throw new AssertionError();
    }
  }
}
