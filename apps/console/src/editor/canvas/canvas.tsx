import './canvas.css';
import { ActionIcon, Text, Title } from '@mantine/core';
import { useElementSize, useMergedRef, useReducedMotion } from '@mantine/hooks';
import { Background, type Edge, Handle, type Node, type NodeProps, Panel, Position } from '@xyflow/react';
import { ReactFlow, ReactFlowProvider, useReactFlow } from '@xyflow/react';
import '@xyflow/react/dist/base.css';
import { Maximize, Minus, Plus } from 'lucide-react';
import { type FocusEvent, type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { useEditor } from '../editor.context.js';
import { useOwnPauses, useWaits } from '../live.js';
import { heightsOf, StepCard, TriggerCard } from './cards.js';
import { CanvasContext } from './canvas.context.js';
import { type Box, cardWidthIn, layOut, type Link } from './layout.js';
import { StepPicker } from './step-picker.js';

const MARGIN = 28;
const SIDE = 12;

type BoxNode = Node<{ box: Box }, 'box'>;

function contentOf(box: Box): ReactNode {
  switch (box.type) {
    case 'trigger':
      return <TriggerCard />;
    case 'step':
      return <StepCard step={box.step} isMarker={box.isMarker} />;
    case 'plus':
      return <StepPicker gap={box.gap} before={box.before} />;
    case 'frame':
      return <div className="canvas-frame" data-kind={box.step.kind} />;
    case 'section':
      return (
        <div className="canvas-section">
          <Title order={2}>Delayed actions</Title>
          <Text size="xs" c="dimmed">
            Each block waits on its own, while the steps above go on.
          </Text>
        </div>
      );
  }
}

function BoxView({ data: { box } }: NodeProps<BoxNode>): ReactNode {
  return (
    <>
      {contentOf(box)}
      <Handle type="target" id="in" position={Position.Top} />
      <Handle type="source" id="out" position={Position.Bottom} />
      <Handle type="target" id="needs" position={Position.Left} />
      <Handle type="source" id="needed" position={Position.Left} />
    </>
  );
}

const NODE_TYPES = { box: BoxView };

function nodeOf(box: Box): BoxNode {
  const { id, x, y, width, height, type } = box;
  const isFrame = type === 'frame';
  return {
    ...{ id, type: 'box', data: { box }, position: { x, y }, width, height, measured: { width, height } },
    zIndex: isFrame ? -1 : 1,
    style: { pointerEvents: isFrame ? 'none' : 'all' },
  };
}

function edgeOf({ from, to, kind }: Link): Edge {
  const route =
    kind === 'needs'
      ? {
          type: 'smoothstep',
          sourceHandle: 'needed',
          targetHandle: 'needs',
          pathOptions: { offset: 44, borderRadius: 12 },
        }
      : { type: 'straight', sourceHandle: 'out', targetHandle: 'in' };
  return {
    id: `${kind} ${from} ${to}`,
    source: from,
    target: to,
    className: `link-${kind}`,
    domAttributes: { 'aria-hidden': true },
    ...route,
  };
}

function Flow(): ReactNode {
  const editor = useEditor();
  const { draft, canEdit, selected, select } = editor;
  const flow = useReactFlow();
  const host = useRef<HTMLDivElement>(null);
  const duration = useReducedMotion() ? 0 : 250;
  const pane = useElementSize();
  const hostRef = useMergedRef(host, pane.ref);
  const paneWidth = flow.viewportInitialized ? pane.width : 0;
  const [waits, pauses] = [useWaits(), useOwnPauses()];
  const cardWidth = cardWidthIn((pane.width || Infinity) - 2 * SIDE, draft.outline);
  const { boxes, links } = layOut(draft.outline, heightsOf(editor, cardWidth), canEdit, cardWidth);
  const width = Math.max(...boxes.map((box) => box.width)) + 2 * SIDE;
  const bottom = Math.max(...boxes.map(({ y, height }) => y + height));

  /** Scrolls as little as shows the box, or else until it is at the top. */
  function reveal(id: string | undefined, toTop = false): void {
    const box = boxes.find((other) => other.id === id);
    const paneHeight = host.current?.clientHeight;
    if (!box || !paneHeight) return;
    const { x, y, zoom } = flow.getViewport();
    const atTop = (toTop ? 4 : 1) * MARGIN - box.y * zoom;
    const atBottom = paneHeight - 2 * MARGIN - (box.y + box.height) * zoom;
    const atEnd = Math.min(MARGIN, paneHeight - (bottom + MARGIN) * zoom);
    const wanted = toTop ? Math.max(atTop, atEnd) : Math.max(atTop, Math.min(y, atBottom));
    if (wanted !== y) void flow.setViewport({ x, y: wanted, zoom }, { duration, interpolate: 'linear' });
  }

  function view(key: string): void {
    select(key);
    host.current
      ?.querySelector<HTMLElement>(`[data-id="${CSS.escape(key)}"] .card-main`)
      ?.focus({ preventScroll: true });
    reveal(key, true);
  }

  function followFocus({ target }: FocusEvent<HTMLElement>): void {
    if (target.matches(':focus-visible')) reveal(target.closest<HTMLElement>('.react-flow__node')?.dataset.id);
  }

  const centre = useEffectEvent(() => {
    const zoom = Math.min(1, paneWidth / width);
    void flow.setViewport({ x: paneWidth / 2, y: MARGIN, zoom }).then(() => reveal(selected));
  });
  const showSelected = useEffectEvent(() => reveal(selected));
  useEffect(() => void (paneWidth > 0 && centre()), [paneWidth]);
  useEffect(() => showSelected(), [selected]);

  const controls = [
    ['Zoom in', Plus, () => flow.zoomIn({ duration })],
    ['Zoom out', Minus, () => flow.zoomOut({ duration })],
    ['Show the whole workflow', Maximize, () => flow.fitView({ duration, maxZoom: 1 })],
  ] as const;

  return (
    <CanvasContext value={{ waits, pauses, cardWidth, view }}>
      <div ref={hostRef} className="canvas" role="region" aria-label="Canvas" onFocus={followFocus}>
        <ReactFlow
          nodes={boxes.map(nodeOf)}
          edges={links.map(edgeOf)}
          nodeTypes={NODE_TYPES}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          disableKeyboardA11y
          deleteKeyCode={null}
          panActivationKeyCode={null}
          zoomOnDoubleClick={false}
          panOnScroll
          panOnScrollSpeed={1}
          minZoom={0.25}
          maxZoom={1.5}
          translateExtent={[
            [-width / 2, -MARGIN],
            [width / 2, Math.max(bottom + MARGIN, pane.height - MARGIN)],
          ]}
        >
          <Background gap={20} size={1.5} color="var(--canvas-dot)" />
          <Panel position="bottom-left">
            <ActionIcon.Group orientation="vertical">
              {controls.map(([label, Icon, act]) => (
                <ActionIcon key={label} variant="default" aria-label={label} title={label} onClick={() => void act()}>
                  <Icon size={14} />
                </ActionIcon>
              ))}
            </ActionIcon.Group>
          </Panel>
        </ReactFlow>
      </div>
    </CanvasContext>
  );
}

export function Canvas(): ReactNode {
  return (
    <ReactFlowProvider>
      <Flow />
    </ReactFlowProvider>
  );
}
