package dev.loopbridge.rxjava;

import dev.loopbridge.contract.ContractSuite;

class RxContractTest extends ContractSuite {
  RxContractTest() {
    super(new RxForms());
  }
}
