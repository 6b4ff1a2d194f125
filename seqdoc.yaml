# yaml-language-server: $schema=schemas/config.schema.json
title: seqdoc
excerpts: true
sources:
  - tsconfig: tsconfig.json
  - tsconfig: examples/tsconfig.json
  - tsconfig: examples/shop/tsconfig.json
  - root: node_modules/@ngrok/webernetes
    include: ["src/**/*.ts"]
    repository: https://github.com/ngrok/webernetes
    ref: "@ngrok/webernetes@{version}"
view:
  choice: [SelectBuilder.case]
  # The kubelet port's plumbing: locks, contexts, clocks, events, and parts that do nothing.
  hide:
    - "**/webernetes/src/{go/sync/*,clock.ts}"
    # The simulated cluster behind its clients, which is no part of the kubelet.
    - "**/webernetes/src/{cluster/{cni/network.ts,images,storage,etcd.ts},controller}"
    - Channel.notifyReceive
    - Context
    - ReadOnlyChannel
    - EventRecorder
    - recordContainerEvent
    - PodSyncResult
    - NoopPodStartupSLIObserver
    - FakeInternalContainerLifecycle
  leaf: [InProcessRuntimeService, CoreV1Api, Channel]
terms:
  Kubelet: kubelet
  KubeProxy: kube-proxy
  DaemonsSet: DaemonSet
  Master: ControlPlaneConfiguration
  is master: is a control plane node
  component config: component configuration
  v1beta1 config: the v1beta1 configuration
